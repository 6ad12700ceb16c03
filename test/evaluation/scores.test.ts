import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { outcomesIn } from '../../src/main/dataset/question'
import { breakDown } from '../../src/main/evaluation/breakdown'
import { scoreOutcomes, verdictOn } from '../../src/main/evaluation/scores'
import { accuracyOf, mccOf } from '../../src/main/evaluation/tallies'
import { rangeOf } from '../../src/main/market/days'
import { spanOf } from '../../src/main/market/split'
import { Random } from '../../src/main/numerics/random'
import { marketOf } from '../support/markets'

const scoreForecasts = (market, rise, dates, band) =>
  scoreOutcomes(outcomesIn(market, rise, spanOf(market.days, dates), band), dates)

test('equations 15 and 16', () => {
  expect(accuracyOf([2, 6, 3, 1])).toBe(0.75)
  expect(mccOf([2, 6, 3, 1])).toBeCloseTo(16 / Math.sqrt(7 * 8 * 5 * 4))
  expect(mccOf([0, 6, 0, 4])).toBe(0)
})

test('missing moves are not scored, nor are those in the band when it is asked for', () => {
  const market = marketOf({ A: [100, 102, 102.1, 100], B: [100, 99, null, 90] })
  const rise = Float32Array.of(0.5, 0.5, 0.9, 0.9, 0.1, 0.1, 0.1, 0.1)
  expect(scoreForecasts(market, rise, rangeOf(market.days))).toMatchObject({
    count: 4,
    days: 3,
    accuracy: 0.5,
    riseShare: 0.5
  })
  expect(scoreForecasts(market, rise, rangeOf(market.days), true)).toMatchObject({
    count: 3,
    days: 2,
    accuracy: 2 / 3
  })
})

test('log loss, rank correlation and "same as yesterday", worked by hand', () => {
  const market = marketOf({ A: [100, 101, 103], B: [100, 99, 100], C: [100, 99, 98] })
  const rise = Float32Array.of(...new Array(6).fill(0.5), 0.75, 0.25, 0.5)
  expect(scoreForecasts(market, rise, rangeOf(market.days.slice(2)))).toMatchObject({
    logLoss: expect.closeTo(-Math.log(0.75 * 0.25 * 0.5) / 3, 9),
    // Ranks 3, 1, 2 against 3, 2, 1.
    rankCorrelation: 0.5,
    sameAsYesterday: 2 / 3
  })
})

test('forecasts that are calibrated by construction lie on the diagonal, and the slices add up', () => {
  const random = Random.seeded(2)
  const chances = range(400).map(() => range(10).map(() => random.uniform(0.1, 0.9)))
  const walk = (stock, close = 100) => chances.map((day) => (close *= random.uniform() < day[stock] ? 1.01 : 0.99))
  const market = marketOf({ ...range(10).map((stock) => walk(stock)) })
  const outcomes = outcomesIn(market, Float32Array.from(chances.flat()), { start: 0, end: 400 })
  const { calibration, stocks, months } = breakDown(outcomes, range(10).map(String))
  for (const { forecast, rose } of calibration) expect(Math.abs(forecast - rose)).toBeLessThan(0.06)
  expect([calibration, stocks, months].map((parts) => parts.reduce((sum, { count }) => sum + count, 0))).toEqual([
    3990, 3990, 3990
  ])
})

test('fifty copies of one stock are no more evidence than the one', () => {
  const random = Random.seeded(1)
  const [closes, guesses] = [0, 1].map(() => range(101).map(() => random.uniform(0.43, 0.57)))
  const scoresOf = (copies) => {
    const market = marketOf({ ...range(copies).map(() => closes) })
    return scoreForecasts(
      market,
      Float32Array.from(guesses.flatMap((guess) => new Array(copies).fill(guess))),
      rangeOf(market.days)
    )
  }
  const [low, high] = scoresOf(50).accuracyInterval
  expect([low, high]).toEqual(scoresOf(1).accuracyInterval)
  expect(high - low).toBeCloseTo(2 * 1.96 * 0.05, 1)
  expect(verdictOn(scoresOf(50))).toMatch(/cannot be told from chance/)
})
