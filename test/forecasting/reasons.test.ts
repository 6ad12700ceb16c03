import { range, sumBy } from 'es-toolkit'
import { describe, expect, test } from 'vitest'
import { buildExamples } from '../../src/main/dataset/examples'
import { cpuEngine } from '../../src/main/engine/cpu'
import { Ensemble, fitOf } from '../../src/main/forecasting/ensemble'
import { decompose } from '../../src/main/forecasting/reasons'
import { Random } from '../../src/main/numerics/random'
import { randomWeights, smallObservations, smallProblem } from '../support/markets'

/** Each stock's forecast for each day, taken apart. The weights are random, and rougher than trained ones. */
async function decompositions(preset, { market, news }, days) {
  const problem = smallProblem(preset, { newsWidth: news.length ? 5 : 0 })
  const stories = news.map((item, at) => ({ ...item, headline: `Story ${at}` }))
  const examples = buildExamples({ market, news }, problem.model.settings, problem.examples.scaling)
  const history = { examples, priorOn: problem.priorOn, market, news: stories }
  const members = [1, 2].map((seed) => randomWeights(problem, Random.seeded(seed)))
  await using ensemble = new Ensemble(cpuEngine, problem.model, fitOf(problem, members))
  const all = []
  for (const day of days) for (const target of range(4)) all.push(await decompose(ensemble, history, day, target))
  return all
}

function expectSmallRemainders(all, tolerance) {
  for (const { logit, base, reasons, remainder } of all) {
    expect(remainder).toBeCloseTo(logit - base - sumBy(reasons, ({ effect }) => effect), 9)
    expect(Math.abs(remainder) / sumBy(reasons, ({ effect }) => Math.abs(effect))).toBeLessThan(tolerance)
  }
}

// The steps of the integral cut the corners of ReLUs, and in `paper` everything passes through those.
describe.each([
  ['default', 0.01],
  ['paper', 0.08]
])("before it is shared out, the remainder of %s's reasons is small", (preset, tolerance) => {
  // Day 46 looks back on a day with no price, and day 100 is the one after the data.
  test.each([5, 0])('with %i news features', async (newsWidth) => {
    const all = await decompositions(preset, smallObservations(newsWidth), [46, 90, 100])
    expectSmallRemainders(all, tolerance)
    expect(all[0].reasons.some(({ kind }) => kind === 'news')).toBe(newsWidth > 0)
  })
})

test('a move that the model did not read is no reason', async () => {
  const { market, news } = smallObservations(0)
  const all = await decompositions('default', { market: { ...market, unproven: [[], [99], [], []] }, news }, [100])
  expect(all.flatMap(({ reasons }) => reasons.filter(({ source, lag }) => source === 'B' && lag === 1))).toEqual([])
  expectSmallRemainders(all, 0.01)
})

test('a headline with an extreme score gets only the part that the model read of it', async () => {
  const { market, news } = smallObservations()
  const extreme = { stock: 0, session: market.days[99], features: Float32Array.of(50, 0.5, 0.5, 0.5, 0.5) }
  expectSmallRemainders(await decompositions('default', { market, news: [...news, extreme] }, [100]), 0.01)
})
