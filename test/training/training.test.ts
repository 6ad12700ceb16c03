import { range, sum } from 'es-toolkit'
import fc from 'fast-check'
import { sampleCorrelation, sampleVariance } from 'simple-statistics'
import { expect, test } from 'vitest'
import { daysWithin, epochBatches } from '../../src/main/dataset/batches'
import { cpuEngine } from '../../src/main/engine/cpu'
import { Random } from '../../src/main/numerics/random'
import { fitWhitening } from '../../src/main/numerics/whitening'
import { createForecaster } from '../../src/main/training/forecaster'
import { stepProgram } from '../../src/main/training/programs'
import { freshCheckpoint, trainMember } from '../../src/main/training/trainer'
import { smallProblem } from '../support/markets'

async function train(problem, start) {
  const tools = {
    stepper: await cpuEngine.compile(stepProgram(problem)),
    forecaster: await createForecaster(cpuEngine, problem)
  }
  const epochs = []
  const checkpoints = []
  const onEpoch = async (epoch, checkpoint) => void (epochs.push(epoch), checkpoints.push(await checkpoint()))
  const best = await trainMember(problem, tools, start ?? freshCheckpoint(problem, Random.seeded(1)), {
    onStep() {},
    onEpoch
  })
  return { best, epochs, checkpoints, forecaster: tools.forecaster }
}

test('an epoch visits each training day once', () => {
  const sizes = fc.record({
    start: fc.nat(50),
    days: fc.integer({ min: 1, max: 200 }),
    stretches: fc.integer({ min: 1, max: 5 }),
    stretchDays: fc.integer({ min: 1, max: 40 })
  })
  const property = fc.property(sizes, fc.nat(), ({ start, days, ...batching }, seed) => {
    const span = { start, end: start + days }
    const batches = epochBatches(span, batching, Random.seeded(seed))
    const visited = batches.flat().flatMap((first) => range(first, first + batching.stretchDays))
    expect(visited.filter((day) => day >= start && day < span.end).sort((a, b) => a - b)).toEqual(
      range(start, span.end)
    )
    expect(sum(batches.map((starts) => daysWithin(starts, batching, span)))).toBe(days)
  })
  fc.assert(property, { seed: 1 })
})

test('training stops when validation stops improving, and keeps the best epoch', async () => {
  const problem = smallProblem('default', {
    settings: { epochs: 300, patience: 4, networkRate: 0.03, priorRampEpochs: 0 }
  })
  const { best, epochs, forecaster } = await train(problem)
  const lowest = Math.min(...epochs.map(({ validLoss }) => validLoss))
  expect(epochs).toHaveLength(best.epoch + 4)
  expect(epochs[best.epoch - 1].validLoss).toBe(lowest)
  expect((await forecaster.assess(best.weights, problem.spans.valid)).loss).toBe(lowest)
})

test.each(['default', 'paper'])('%s goes on from a checkpoint as if it had never stopped', async (preset) => {
  const problem = smallProblem(preset, { settings: { epochs: 7 } })
  const whole = await train(problem)
  const resumed = await train(problem, whole.checkpoints[2])
  expect(resumed.epochs).toEqual(whole.epochs.slice(3))
  expect(resumed.checkpoints.at(-1)).toEqual(whole.checkpoints.at(-1))
  expect(resumed.best).toEqual(whole.best)
})

test('whitening removes what stocks share on a day', () => {
  const random = Random.seeded(3)
  const stocks = 12
  const days = 3000
  const [market, sector] = [0, 1].map(() => range(days).map(() => random.normal()))
  const moves = range(stocks).map((stock) =>
    Float32Array.from(
      market,
      (shared, day) => (shared + (stock % 2 ? 0.7 : -0.7) * sector[day] + random.normal()) / 1.58
    )
  )
  const { ownPrecision, factors, factorCount } = fitWhitening(
    moves,
    moves.map((row) => row.map(() => 1))
  )

  const loading = (stock, factor) => factors[stock * factorCount + factor]
  const scaled = moves.map((row, stock) => row.map((move) => move * ownPrecision[stock]))
  const shared = range(factorCount).map((factor) =>
    range(days).map((day) => sum(scaled.map((row, stock) => loading(stock, factor) * row[day])))
  )
  const white = scaled.map((row, stock) =>
    Array.from(row, (value, day) => value - sum(shared.map((scores, factor) => loading(stock, factor) * scores[day])))
  )
  expect(sampleCorrelation([...moves[0]], [...moves[2]])).toBeGreaterThan(0.5)
  for (const stock of range(1, stocks)) {
    expect(Math.abs(sampleCorrelation(white[0], white[stock]))).toBeLessThan(0.07)
    expect(sampleVariance(white[stock])).toBeCloseTo(1, 0)
  }
})
