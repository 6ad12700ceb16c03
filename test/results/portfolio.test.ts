import { range } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { performanceOf } from '../../src/main/portfolio/performance'
import { firstPriceAfterCutoff, simulate, topByForecast } from '../../src/main/portfolio/simulation'
import { marketOf } from '../support/markets'

/** `forecasts` is [day][stock] from the second day on. */
function run(market, forecasts, { top = 1, tradeAt = 'previous-close', costRate = 0 } = {}) {
  const rise = Float32Array.from([forecasts[0], ...forecasts].flat())
  return simulate(
    market,
    { start: 1, end: market.days.length },
    { choose: topByForecast(rise, market.stocks.length, top), tradeAt, costRate }
  )
}
const expectValues = ({ values }, expected) =>
  expect(values).toEqual(expected.map((value) => expect.closeTo(value, 12)))

test("the paper's strategy earns the mean close-to-close return of the top stocks", () => {
  const market = marketOf({ A: [100, 110, 99], B: [50, 60, 60], C: [10, 5, 6] })
  const result = run(
    market,
    [
      [0.9, 0.8, 0.1],
      [0.7, 0.2, 0.6]
    ],
    { top: 2 }
  )
  expectValues(result, [1.15, 1.15 * 1.05])
  expect(result.holdings).toEqual([
    [0, 1],
    [0, 2]
  ])
})

test('the default buys at the open, pays on each side, and holds overnight', () => {
  const bar = (open, close) => ({ open, close })
  const market = marketOf({ A: [bar(90, 90), bar(100, 110), bar(121, 1)], B: [bar(9, 9), bar(9, 9), bar(50, 60)] })
  expect(firstPriceAfterCutoff(market, { start: 1 })).toBe('open')
  expectValues(
    run(
      market,
      [
        [1, 0],
        [0, 1]
      ],
      { tradeAt: 'open', costRate: 0.01 }
    ),
    [1.1 / 1.01, (((1.21 / 1.01) * 0.99) / 1.01) * 1.2]
  )
})

test('a signal that lies only in the opening gap earns nothing by default', () => {
  const prices = range(20).map((day) => 100 * 1.1 ** (day % 2))
  const flatAfterOpen = (price) => ({ open: price, close: price })
  const market = marketOf({ A: prices.map(flatAfterOpen), B: prices.map(() => flatAfterOpen(100)) })
  const perfect = range(1, 20).map((day) => [day % 2, 0.5])
  expect(run(market, perfect).values.at(-1)).toBeCloseTo(1.1 ** 10)
  expect(run(market, perfect, { tradeAt: 'open' }).values.at(-1)).toBeLessThanOrEqual(1)
})

test("without opens, a forecast is traded at its own day's close", () => {
  const market = marketOf({ A: [100, 200, 220] })
  expect(firstPriceAfterCutoff(market, { start: 1 })).toBe('close')
  expectValues(run(market, [[1], [1]], { tradeAt: 'close' }), [1, 1.1])
})

test('a halted holding cannot be sold, and takes its loss when it trades again', () => {
  const result = run(marketOf({ A: [100, 100, null, null, 50], B: [10, 10, 10, 20, 20] }), [
    [1, 0],
    [1, 0],
    [0, 1],
    [0, 1]
  ])
  expectValues(result, [1, 1, 1, 0.5])
  expect(result.holdings).toEqual([[0], [0], [0], [0]])
})

test('higher costs never raise the value', () => {
  const table = (cell) => fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { minLength: 4, maxLength: 4 })
  const property = fc.property(
    table(fc.integer({ min: 50, max: 150 })),
    table(fc.nat(9)),
    fc.nat(100),
    (closes, forecasts, bps) => {
      const [cheap, dear] = [bps, bps + 5].map((cost) =>
        run(marketOf({ ...closes }), forecasts, { top: 2, costRate: cost / 1e4 }).values.at(-1)
      )
      return dear < cheap
    }
  )
  fc.assert(property, { seed: 1 })
})

test('the Sharpe ratio is the mean daily return over its deviation', () => {
  const { apv, sharpe } = performanceOf([1.01, 1.01 * 1.03, 1.01 * 1.03 * 1.02])
  expect(apv).toBeCloseTo(1.061106)
  expect(sharpe).toBeCloseTo(2, 9)
  expect(performanceOf([1, 1, 1]).sharpe).toBeNull()
})
