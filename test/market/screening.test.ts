import fc from 'fast-check'
import { maxBy, range } from 'es-toolkit'
import { describe, expect, test } from 'vitest'
import { hasArchive } from '../../bench/harness.ts'
import { buildExamples } from '../../src/main/dataset/examples'
import { toBars } from '../../src/main/market/bars'
import { toIsoDate } from '../../src/main/market/days'
import { PRESETS } from '../../src/main/model/presets'
import { warningsOn } from '../../src/main/portfolio/warnings'
import { backtestOf, calmBars, only, stepped } from '../support/bars'
import { useImports } from '../support/imports'
import { marketOf } from '../support/markets'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const newDataset = useImports(sandbox)
const WHOLE = ['open', 'high', 'low', 'close', 'adjClose', 'volume']
const UNADJUSTED = ['open', 'high', 'low', 'close', 'volume']
const [A, B, C] = [1, 2, 3].map((seed) => calmBars(seed))

describe('a step in the price', () => {
  const readingOf = ({ steps: [[step]] }) => (step ? (step.isDoubtful ? 'doubtful' : 'a split') : 'real')

  test.each([
    ['a fall of a third on 14 times the volume', 'real', WHOLE, 2 / 3, 14],
    ['a halving on 20 times the volume', 'real', UNADJUSTED, 1 / 2, 20],
    ['a doubling on 10 times the volume', 'real', UNADJUSTED, 2, 10],
    ['a fall of 38% in closes alone', 'real', ['close'], 0.62, 1],
    ['3 for 2 at the usual traded value', 'a split', UNADJUSTED, 2 / 3, 1.5],
    ['2 for 1 that the adjusted closes missed', 'a split', WHOLE, 1 / 2, 2],
    ['1 for 10', 'a split', UNADJUSTED, 10, 0.1],
    ['20 for 1 in closes alone', 'a split', ['close'], 1 / 20, 1],
    ['a halving in closes alone', 'doubtful', ['close'], 1 / 2, 1],
    ['a fall of a third in adjusted closes, on no more volume', 'doubtful', WHOLE, 2 / 3, 1],
    ['a fall of 80% in adjusted closes, on 8 times the volume', 'doubtful', WHOLE, 1 / 5, 8],
    ['a halving on twice the traded value', 'doubtful', UNADJUSTED, 1 / 2, 4.5]
  ])('%s is %s', (_, reading, fields, ratio, volume) => {
    const market = marketOf({ A: only(fields, stepped(A, 40, ratio, volume)) })
    expect(readingOf(market)).toBe(reading)
    expect(market.returns[0][40]).toEqual(
      reading === 'real' ? expect.closeTo((ratio * A[40].close) / A[39].close - 1, 10) : NaN
    )
  })

  test.each(['previous-close', 'close'])('in doubt flatters neither side, trading at the %s', (tradeAt) => {
    const valueOf = (ratio, order, strategy) => {
      const bars = { A: only(['close'], stepped(A, 40, ratio)), B: only(['close'], B) }
      const market = marketOf(Object.fromEntries(order.map((ticker) => [ticker, bars[ticker]])))
      return backtestOf(market, { top: 1, strategy, tradeAt }).value
    }
    const long = (ratio) => valueOf(ratio, ['A', 'B'], 'top') / valueOf(1, ['A', 'B'], 'top')
    const short = (ratio) => valueOf(ratio, ['B', 'A'], 'long-short') / valueOf(1, ['B', 'A'], 'long-short')
    expect([long(0.5), long(2), short(0.5), short(2)]).toEqual([0.5, 1, 1, 0.5].map((each) => expect.closeTo(each, 1)))
  })
})

describe('one corrupt cell', () => {
  const corruption = fc.record({
    fields: fc.constantFrom(WHOLE, UNADJUSTED, ['close', 'adjClose'], ['open', 'close', 'volume'], ['close']),
    field: fc.nat(),
    day: fc.oneof(fc.integer({ min: 25, max: 58 }), fc.constant(59)),
    factor: fc.constantFrom(0, -1, NaN, 0.001, 0.01, 0.1, 0.5, 0.6, 1.7, 2, 10, 100, 1e6),
    tradeAt: fc.constantFrom(undefined, 'previous-close'),
    top: fc.constantFrom(1, 3)
  })

  test('moves a backtest by no more than masking that day would', () =>
    fc.assert(
      fc.property(corruption, ({ fields, field, day, factor, tradeAt, top }) => {
        // On the last day, nothing tells a lone close's fall from a real one, so it is taken for real.
        fc.pre(!(day === 59 && fields.length === 1 && factor > 0 && factor < 1))
        const [clean, ...others] = [A, B, C].map((bars) => only(fields, bars))
        const name = fields[field % fields.length]
        const valueWith = (bar) =>
          backtestOf(marketOf({ A: clean.with(day, bar), B: others[0], C: others[1] }), { top, tradeAt }).value
        const corrupt = { ...clean[day], [name]: clean[day][name] * factor }
        const right = valueWith(clean[day])
        const masked = valueWith(null)
        expect(Math.abs(valueWith(corrupt) - right)).toBeLessThanOrEqual(Math.abs(masked - right) + 1e-9)
      }),
      { seed: 1, numRuns: 600 }
    ))

  test('reaches no forecast, and neither does what the next day shows of it', () => {
    const inputsUpTo = (closes, day) => {
      const market = marketOf({ A: closes })
      const { prices } = buildExamples({ market, news: [] }, PRESETS.paper, { start: 0, end: 30 })
      return [prices.present.slice(0, day + 1), prices.values.slice(0, (day + 1) * prices.width)]
    }
    const stays = only(['close'], stepped(A, 40, 0.62))
    const returns = only(['close'], A).with(40, stays[40])
    expect([stays, returns].map((closes) => Number.isNaN(marketOf({ A: closes }).returns[0][40]))).toEqual([
      false,
      true
    ])
    expect(inputsUpTo(returns, 40)).toEqual(inputsUpTo(stays, 40))
    expect(inputsUpTo(returns, 40)[0][40]).toBe(0)
  })
})

test.each([
  ['its close and high, for two days', WHOLE, [40, 41], ['high', 'close', 'adjClose'], 100],
  ['closes alone, for three days', ['close'], [40, 41, 42], ['close'], 0.6],
  ['its close and high, on the last day', WHOLE, [59], ['high', 'close', 'adjClose'], 3],
  ['its open and low', WHOLE, [40], ['open', 'low'], 0.7]
])('a stock with wrong prices in %s is as one that lacks those days', (_, fields, days, wrong, factor) => {
  const corrupt = (bar) => ({ ...bar, ...Object.fromEntries(wrong.map((field) => [field, bar[field] * factor])) })
  const valueWith = (change) => {
    const bars = only(fields, A).map((bar, day) => (days.includes(day) ? change(bar) : bar))
    return backtestOf(marketOf({ A: bars, B: only(fields, B) })).value
  }
  expect(valueWith(corrupt)).toBeCloseTo(
    valueWith(() => null),
    10
  )
})

test('a reverse split on a wild day is no gain, and a fall to the limit is no split', () => {
  const wild = stepped(A, 40, 2, 0.5).map((bar, day) => (day === 40 ? { ...bar, high: 1.3 * bar.high } : bar))
  expect(marketOf({ A: only(UNADJUSTED, wild) }).returns[0][40]).toBeNaN()
  const atLimit = stepped(A, 40, (0.699 * A[39].close) / A[40].close, 0.1)
  expect(marketOf({ A: atLimit }, { A: 'seoul' }).price[0][40] / A[39].close).toBeCloseTo(0.699)
})

test('a rebound from a crash that was traded is no spike', () => {
  const crash = { ...A[40], low: 0.75 * A[39].close, close: 0.75 * A[39].close, volume: 2e6 }
  const market = marketOf({ A: only(UNADJUSTED, A.with(40, crash)) })
  expect(market.returns[0][40]).toBeCloseTo(-0.25)
})

test('an adjusted close that jumps while the close does not is no gain, and a real dividend is', () => {
  const withFactor = (closeRatio) =>
    stepped(A, 40, closeRatio).map((bar, day) => ({ ...bar, adjClose: bar.close * (day < 40 ? 0.8 : 1) }))
  const move = A[40].close / A[39].close - 1
  for (const ratio of [1, 0.8]) expect(marketOf({ A: withFactor(ratio) }).returns[0][40]).toBeCloseTo(move, 10)
})

test('a series that never moves is neither learned from nor bought, and an unchanged close is half a rise', () => {
  const flat = A.map(({ volume }) => ({ open: 1, high: 1, low: 1, close: 1, volume }))
  const market = marketOf({ FLAT: flat, B: B.with(41, { ...B[40], volume: 9e5 }) })
  const { moves, rises, days } = buildExamples({ market, news: [] }, PRESETS.default, { start: 0, end: 30 })
  expect(moves.present.subarray(0, days)).not.toContain(1)
  expect(rises[days + 41]).toBe(0.5)
  expect(backtestOf(market).held.flat()).not.toContain(0)
})

test('a backtest that could not trade says why', () => {
  const market = marketOf({ A: A.map((bar, day) => (day < 30 ? bar : { ...bar, volume: 0 })) })
  const { span, plan, held } = backtestOf(market)
  expect(warningsOn(market, span, plan, held)).toEqual([
    'It held nothing on 30 of 30 days: no stock had a price to trade at.'
  ])
})

describe('on real markets', () => {
  async function imported(archive) {
    const dataset = newDataset()
    await dataset.add(`${sandbox.unpack(archive)}/prices.csv`)
    return dataset.data()
  }
  const moveOf = (market, ticker, date) =>
    market.returns[market.stocks.findIndex((stock) => stock.ticker === ticker)][
      market.days.map(toIsoDate).indexOf(date)
    ]

  test("every American stock's largest rise and fall are kept", async ({ skip }) => {
    skip(!hasArchive('us'), 'the archive us is absent')
    const data = await imported('us')
    const market = data.marketOf(null)
    const lost = market.stocks.flatMap(({ ticker }, stock) => {
      const closes = new Map(toBars(data.series[stock]).map(({ day, adjClose }) => [day, adjClose]))
      const moveOn = (day) => closes.get(market.days[day]) / closes.get(market.days[day - 1]) - 1
      const days = range(1, market.days.length).filter((day) => Number.isFinite(moveOn(day)))
      return [1, -1]
        .map((sign) => maxBy(days, (day) => sign * moveOn(day)))
        .filter((day) => !(Math.abs(market.returns[stock][day] - moveOn(day)) < 1e-9))
        .map((day) => `${ticker} ${toIsoDate(market.days[day])}`)
    })
    expect(lost).toEqual([])
    expect(moveOf(market, 'NFLX', '2022-04-20')).toBeCloseTo(-0.351, 3)
  })

  test("Tokyo's crash and rebound of August 2024 are kept", async ({ skip }) => {
    skip(!hasArchive('japan'), 'the archive japan is absent')
    const market = (await imported('japan')).marketOf(null)
    expect(market.stocks.filter(({ ticker }) => Number.isNaN(moveOf(market, ticker, '2024-08-05')))).toEqual([])
  })
})
