import { range } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { monthlyReturns, performanceOf } from '../../src/main/portfolio/performance'
import { breakEvenRate, randomValues, simulate } from '../../src/main/portfolio/simulation'
import { rankingOf } from '../../src/main/portfolio/ranking'
import { STRATEGIES } from '../../src/main/portfolio/strategies'
import { firstPriceAfterCutoff, tapeOf } from '../../src/main/portfolio/tape'
import { marketOf as screenedMarketOf } from '../support/markets'

/** Round figures leap and stand still as no real prices do, so all of them are vouched for. */
const marketOf = (prices) => screenedMarketOf(prices, {}, {}, () => true)

/** `forecasts` is [day][stock] from the second day on. */
const simulationOf = (
  market,
  forecasts,
  { strategy = 'top', top = 1, tradeAt = 'previous-close', costRate = 0 } = {}
) => ({
  tape: tapeOf(market, { start: 1, end: market.days.length }, tradeAt),
  rankings: forecasts.map((day) => rankingOf(Float32Array.from(day))),
  strategy,
  top,
  swaps: 1,
  costRate
})

function run(...args) {
  const holdings = []
  const trades = []
  const onTrade = (day, stock, amount) => (trades[day] = { ...trades[day], [stock]: amount })
  return {
    ...simulate(simulationOf(...args), { onTrade, onClose: (_, { held }) => holdings.push(held) }),
    holdings,
    trades
  }
}
const anyStrategy = fc.constantFrom(...Object.keys(STRATEGIES))
const roughly = (trades) => Object.entries(trades ?? {}).map(([stock, amount]) => [stock, Math.round(1e9 * amount) + 0])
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
  const market = marketOf({ A: [100, 120, 132] })
  expect(firstPriceAfterCutoff(market, { start: 1 })).toBe('close')
  expectValues(run(market, [[1], [1]], { tradeAt: 'close' }), [1, 1.1])
})

test('a halted holding cannot be sold, and takes its loss when it trades again', () => {
  const result = run(marketOf({ A: [100, 100, null, null, 80], B: [10, 10, 10, 12, 12] }), [
    [1, 0],
    [1, 0],
    [0, 1],
    [0, 1]
  ])
  expectValues(result, [1, 1, 1, 0.8])
  expect(result.holdings).toEqual([[0], [0], [0], [0]])
})

test('higher costs never raise the value', () => {
  const table = (cell) => fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { minLength: 4, maxLength: 4 })
  const property = fc.property(
    table(fc.integer({ min: 50, max: 150 })),
    table(fc.nat(9)),
    fc.nat(100),
    anyStrategy,
    (closes, forecasts, bps, strategy) => {
      const [cheap, dear] = [bps, bps + 5].map((cost) =>
        run(marketOf({ ...closes }), forecasts, { strategy, top: 2, costRate: cost / 1e4 }).values.at(-1)
      )
      return dear < cheap || cheap === 1 || cheap === 0
    }
  )
  fc.assert(property, { seed: 1 })
})

test('a day with no volume is a halt, and an index cannot be bought', () => {
  const traded = (close, volume) => ({ open: close, close, volume })
  const market = marketOf({
    A: [traded(10, 5), traded(10, 0)],
    B: [traded(10, 5), traded(10, 5)],
    '^X': [traded(9, 5), traded(9, 5)]
  })
  expect(run(market, [[0.8, 0.1, 0.9]], { tradeAt: 'open' }).holdings).toEqual([[1]])
})

test('the other strategies, worked by hand', () => {
  const market = marketOf({ A: [100, 110, 110], B: [100, 100, 120], C: [100, 80, 80], D: [100, 100, 90] })
  const forecasts = [
    [0.875, 0.625, 0.125, 0.25],
    [0.125, 0.25, 0.375, 0.4375]
  ]
  expectValues(run(market, forecasts, { strategy: 'long-short' }), [1.15, 1.15 * 0.95])
  // Three quarters and a quarter, then cash, since nothing is likely to rise.
  expectValues(run(market, forecasts, { strategy: 'weighted', top: 2 }), [1.075, 1.075])
  // A is sold for D. B stays as it is, although it too has left the top two.
  const slow = run(market, forecasts, { strategy: 'low-turnover', top: 2 })
  expectValues(slow, [1.05, 0.55 * 0.9 + 0.5 * 1.2])
  expect(slow.turnover).toBeCloseTo((1 + 1.1 / 1.05) / 2 / 2, 12)
})

test('a halted short position is not spent twice, and a day with no opens trades at its close', () => {
  const market = marketOf({ A: [100, 100, 100, 100], B: [100, 100, 100, 100], C: [100, null, null, null] })
  const { trades } = run(
    market,
    [
      [0.9, 0.5, 0.1],
      [0.9, 0.5, 0.1],
      [0.9, 0.5, 0.1]
    ],
    { strategy: 'long-short' }
  )
  expect(trades.slice(0, 2)).toEqual([
    { 0: 0.5, 2: -0.5 },
    { 0: -0.25, 1: -0.25 }
  ])
  const closeOnly = marketOf({ A: [{ open: 9, close: 9 }, 10, 11] })
  expectValues(run(closeOnly, [[1], [1]], { tradeAt: 'open' }), [1, 1.1])
})

test('the break-even cost brings the value back to 1, and random portfolios hold other stocks', () => {
  const plan = simulationOf(marketOf({ A: [100, 101, 101], B: [100, 100, 102] }), [
    [1, 0],
    [0, 1]
  ])
  expect(simulate({ ...plan, costRate: breakEvenRate(plan) }).values.at(-1)).toBeCloseTo(1, 6)
  expect(new Set(randomValues(plan, 20).map((values) => values.at(-1).toFixed(4)))).toEqual(
    new Set(['1.0302', '1.0000'])
  )
  expect(breakEvenRate(simulationOf(marketOf({ A: [100, 99] }), [[1]]))).toBeNull()
})

test('later prices and forecasts never change an earlier trade', () => {
  const bar = fc.option(
    fc.record({ open: fc.integer({ min: 85, max: 115 }), close: fc.integer({ min: 85, max: 115 }) }),
    { freq: 8 }
  )
  const days = (cell) => fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { minLength: 6, maxLength: 6 })
  const world = fc.record({ bars: days(bar), forecasts: days(fc.nat(100).map((percent) => percent / 100)) })
  const property = fc.property(
    world,
    world,
    fc.integer({ min: 1, max: 4 }),
    anyStrategy,
    (now, other, day, strategy) => {
      const tradesIn = ({ bars, forecasts }) => {
        const market = marketOf({ ...range(4).map((stock) => bars.map((each) => each[stock])), Z: bars.map(() => 1) })
        const { trades } = run(
          market,
          forecasts.slice(1).map((each) => [...each, NaN]),
          { strategy, top: 2, tradeAt: 'open', costRate: 0.001 }
        )
        return range(day).map((earlier) => roughly(trades[earlier]))
      }
      // The day's own close comes after its open, so it changes too.
      const closedOtherwise = now.bars[day].map((each) => each && { ...each, close: 100 })
      const changed = {
        bars: [...now.bars.slice(0, day), closedOtherwise, ...other.bars.slice(day + 1)],
        forecasts: [...now.forecasts.slice(0, day + 1), ...other.forecasts.slice(day + 1)]
      }
      expect(tradesIn(changed)).toEqual(tradesIn(now))
    }
  )
  fc.assert(property, { seed: 1, numRuns: 200 })
})

test('drawdown and monthly returns', () => {
  const values = [0.9, 1.2, 0.96, 1.08]
  expect(performanceOf(values).maxDrawdown).toBeCloseTo(-0.2, 12)
  expect([...monthlyReturns(['2024-01-30', '2024-01-31', '2024-02-01', '2024-02-02'], values).values()]).toEqual(
    [0.2, -0.1].map((each) => expect.closeTo(each, 12))
  )
})

test('the Sharpe ratio is the mean daily return over its deviation', () => {
  const { apv, sharpe } = performanceOf([1.01, 1.01 * 1.03, 1.01 * 1.03 * 1.02])
  expect(apv).toBeCloseTo(1.061106)
  expect(sharpe).toBeCloseTo(2, 9)
  expect(performanceOf([1, 1, 1]).sharpe).toBeNull()
})
