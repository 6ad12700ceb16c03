import { range, sum } from 'es-toolkit'
import { expect, test } from 'vitest'
import { calibrateOn, chanceOf } from '../../src/main/discovery/calibration'
import { fitPopulation } from '../../src/main/discovery/edge-odds'
import { falseDiscoveryRates } from '../../src/main/discovery/false-discovery'
import { spearman } from '../../src/main/discovery/influence'
import { sigmoid } from '../../src/main/numerics/logistic'
import { Random } from '../../src/main/numerics/random'
import { searchParents } from '../../src/main/numerics/stepwise-regression'

const random = Random.seeded(1)
const chiSquared = (count, scale = 1) => Float32Array.from(range(count), () => scale * random.normal() ** 2)
const noPrior = (count) => ({
  beliefShift: new Float32Array(count),
  free: new Float32Array(count).fill(1),
  required: new Float32Array(count)
})

test('the search drops a stand-in once the true parents are in, and recovers their slopes', () => {
  // The response is 10·a + 8·b. The third candidate is mostly their sum, so alone it looks best.
  const correlation = Float32Array.of(1, 0, 0.68, 0, 1, 0.68, 0.68, 0.68, 1)
  const { slope, variance } = searchParents({
    correlation,
    cross: Float32Array.of(10, 8, 12.24),
    noise: Float32Array.of(0.1, 0.1, 0.1),
    threshold: () => 12
  })
  expect([...slope]).toEqual([10, 8, 0].map((value) => expect.closeTo(value, 3)))
  expect([...variance]).toEqual([0.1, 0.1, 0.1 / (1 - 2 * 0.68 ** 2)].map((value) => expect.closeTo(value, 3)))
})

test('evidence that runs high on decoys is shrunk until they look like chance, and is never raised', () => {
  const calibrated = calibrateOn([chiSquared(10_000, 1.8), chiSquared(10_000, 1.8)])
  const beyond = chiSquared(100_000, 1.8).filter((value) => chanceOf(calibrated(value)) < 0.001).length
  expect(beyond).toBeGreaterThan(50)
  expect(beyond).toBeLessThan(160)
  expect(calibrateOn([chiSquared(10_000, 0.5)])(30)).toBe(30)
})

test('the rates are those of Benjamini and Hochberg, weighted by channel, doubled, and with a third off the count', () => {
  // z² for p = 0.001, 0.01, 0.012 and 0.6 by the move, and for 0.01 by the size of the last.
  const move = { zSquared: Float32Array.of(10.828, 6.635, 6.311, 0.275) }
  const size = { zSquared: Float32Array.of(0, 0, 0, 6.635) }
  const rates = falseDiscoveryRates({ move, size }, 1, noPrior(4))
  const third = (4 * 0.012) / 0.8 / (4 / 3)
  const expected = [(4 * 0.001) / 0.8 / (1 / 3), third, third, (4 * 0.01) / 0.2 / (11 / 6)]
  expect([...rates]).toEqual(expected.map((rate) => expect.closeTo(rate, 4)))
})

test('the share of edges at each lag, and their usual strength, are learned from the evidence', () => {
  const zSquared = chiSquared(8000).map((value, edge) => (edge < 200 ? (5 + random.normal()) ** 2 : value))
  const { groupLogOdds, logBayesFactor } = fitPopulation([zSquared.subarray(0, 4000), zSquared.subarray(4000)])
  expect(sigmoid(groupLogOdds[0])).toBeCloseTo(0.05, 2)
  expect(sigmoid(groupLogOdds[1])).toBeLessThan(0.002)
  expect(logBayesFactor(0.5)).toBeLessThan(-5)
  expect(
    sum(Array.from(zSquared.subarray(0, 4000), (value) => sigmoid(groupLogOdds[0] + logBayesFactor(value))))
  ).toBeCloseTo(200, -1.5)
})

test("Spearman's correlation, with ties and a p-value", () => {
  // Ranks 1, 2.5, 2.5, 4, 5, 6 against 2, 1, 3, 4, 6, 5.
  const { correlation, pValue } = spearman([1, 5, 5, 7, 20, 900], [2, 1, 3, 4, 6, 5])
  expect(correlation).toBeCloseTo(14.5 / Math.sqrt(17 * 17.5))
  expect(pValue).toBeGreaterThan(0.02)
  expect(pValue).toBeLessThan(0.09)
  expect(spearman([1, 1, 1, 1, 1], [1, 2, 3, 4, 5])).toBeNull()
})
