import { range, sum } from 'es-toolkit'
import { expect, test } from 'vitest'
import { cpuEngine } from '../../src/main/engine/cpu'
import { calibratedEnsemble } from '../../src/main/forecasting/calibration'
import { Random } from '../../src/main/numerics/random'
import { randomWeights, smallProblem } from '../support/markets'

/** With labels that follow the model's own forecasts four times in five, so that the best slope is above its floor. */
async function calibrated(calibration) {
  const problem = smallProblem('default', { settings: { calibration } })
  const { examples, spans } = problem
  const members = [randomWeights(problem, Random.seeded(1))]
  await using first = await calibratedEnsemble(cpuEngine, problem, members)
  const logits = await first.logits(problem, spans.valid)
  const labels = logits.map((logit, at) => Number(logit > 0 === at % 5 > 0))
  labels.forEach(
    (label, at) => (examples.rises[(at % 4) * examples.days + spans.valid.start + Math.floor(at / 4)] = label)
  )
  await using ensemble = await calibratedEnsemble(cpuEngine, problem, members)
  return { slope: ensemble.fit.slope, logits, labels }
}

test("the slope minimises the validation days' log loss; `cautious` takes less, and `none` leaves 1", async () => {
  const { slope, logits, labels } = await calibrated('slope')
  const logLoss = (a) =>
    sum(range(logits.length).map((at) => Math.log1p(Math.exp((1 - 2 * labels[at]) * a * logits[at]))))
  expect(logLoss(slope)).toBeLessThan(Math.min(logLoss(slope * 0.99), logLoss(slope * 1.01)))
  expect((await calibrated('cautious')).slope).toBeLessThan(slope)
  expect((await calibrated('none')).slope).toBe(1)
})
