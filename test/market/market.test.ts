import { range } from 'es-toolkit'
import { describe, expect, test } from 'vitest'
import { weekdays } from '../../bench/planted-market.ts'
import { PRICE_FEATURES } from '../../src/main/dataset/features'
import { fromIsoDate, toIsoDate } from '../../src/main/market/days'
import { nextSession } from '../../src/main/market/holidays'
import { sessionFinder } from '../../src/main/dataset/question'
import { splitDays } from '../../src/main/market/split'
import { marketOf } from '../support/markets'

const percents = (row) => Array.from(row, (move) => Math.round(100 * move))

describe('returns', () => {
  test('a halt is masked, and another exchange’s holiday is no gap', () => {
    const market = marketOf(
      { OPEN: [100, 110, 121, 121], HALTED: [100, null, 150, 120], ABROAD: [100, null, 120, 132] },
      { ABROAD: 'tokyo' }
    )
    expect(market.returns.map(percents)).toEqual([
      [NaN, 10, 10, 0],
      [NaN, NaN, NaN, -20],
      [NaN, NaN, 20, 10]
    ])
  })

  test('a repeated price with no volume is a halt, and the next move counts from it', () => {
    const market = marketOf({
      A: [
        [80, 5],
        [100, 5],
        [100, 0],
        [100, 5],
        [110, 5]
      ].map(([close, volume]) => ({ close, volume }))
    })
    expect(percents(market.returns[0])).toEqual([NaN, 25, NaN, 0, 10])
  })

  test('one series that trades on a holiday does not cost the others their next day, as a missing session does', () => {
    // The eleventh weekday of 2012 was Martin Luther King Day. On the second, New York was open.
    function returnsAround(day) {
      const before = Array(day - 1).fill(null)
      const resting = [...before, 100, null, 110]
      const market = marketOf({ A: resting, B: resting, C: resting, COIN: [...before, 100, 110, 99] })
      return [market.returns[0], market.returns[3]].map(percents)
    }
    expect(returnsAround(10)).toEqual([
      [NaN, NaN, 10],
      [NaN, 10, -10]
    ])
    expect(returnsAround(1)).toEqual([
      [NaN, NaN, NaN],
      [NaN, 10, -10]
    ])
  })

  test('follow the adjusted close, and never compare it with a plain one', () => {
    const market = marketOf({
      A: [
        { close: 200 },
        { close: 220, adjClose: 100 },
        { close: 121, adjClose: 110 },
        { close: 133.1 },
        { close: 133.1, adjClose: 121 }
      ]
    })
    expect(percents(market.returns[0])).toEqual([NaN, 10, 10, 10, 0])
    expect(market.price[0][0]).toBeCloseTo(100 / 1.1)
  })
})

test('the eleven features of a hand-worked stock', () => {
  const market = marketOf({
    A: range(1, 32).map((day) => ({ open: 2 * day - 1, high: 3 * day, low: day, close: 2 * day, adjClose: day + 9 }))
  })
  const on = (day) => PRICE_FEATURES.eleven.map((feature) => feature(market, 0)[day])
  const expected = [61 / 62, 1.5, 0.5, 31 / 30, 40 / 39, ...[38, 35.5, 33, 30.5, 28, 25.5].map((mean) => mean / 40)]
  on(30).forEach((value, index) => expect(value).toBeCloseTo(expected[index] - 1, 12))
  expect(on(8).map(Number.isNaN)).toEqual([...new Array(6).fill(false), ...new Array(5).fill(true)])
})

describe('the session of a headline', () => {
  const calendar = ['2024-03-07', '2024-03-08', '2024-03-11', '2024-03-13'].map(fromIsoDate)
  test.each([
    ['just before the close in winter', 'new-york', '2024-03-08T20:59:59Z', '2024-03-08'],
    ['at the close', 'new-york', '2024-03-07T21:00:00Z', '2024-03-08'],
    [
      'the same UTC time after the clocks change, with a holiday next',
      'new-york',
      '2024-03-11T20:30:00Z',
      '2024-03-13'
    ],
    ['at the weekend', 'new-york', '2024-03-10T03:00:00Z', '2024-03-11'],
    ['in Tokyo’s morning, still yesterday in UTC', 'tokyo', '2024-03-07T23:30:00Z', '2024-03-08'],
    ['with no time of day', 'new-york', '2024-03-07', '2024-03-08'],
    ['after the early close that follows Thanksgiving', 'new-york', '2024-11-29T18:30:00Z', '2024-12-02'],
    ['long before the prices', 'new-york', '2024-01-06T12:00:00Z', '2024-01-08'],
    ['after the prices', 'new-york', '2024-03-15T22:00:00Z', '2024-03-18']
  ])('%s', (_, exchange, moment, session) => {
    expect(
      toIsoDate(sessionFinder(exchange, calendar)({ publishedAt: Date.parse(moment), timeKnown: moment.includes('T') }))
    ).toBe(session)
  })
})

test.each([
  ['2024-03-28', '2024-04-01'],
  ['2017-09-01', '2017-09-05'],
  ['2021-12-31', '2022-01-03'],
  ['2026-07-02', '2026-07-06']
])("New York's next session after %s is %s", (last, next) => {
  expect(toIsoDate(nextSession({ stocks: [{ kind: 'stock', exchange: 'new-york' }], days: [fromIsoDate(last)] }))).toBe(
    next
  )
})

describe('splitting days', () => {
  const dates = weekdays(100)
  const days = dates.map(fromIsoDate)
  test('is 80/10/10 in order', () => {
    expect(splitDays(days, {})).toEqual({
      train: { from: dates[0], to: dates[79] },
      valid: { from: dates[80], to: dates[89] },
      test: { from: dates[90], to: dates[99] }
    })
  })
  test('refuses dates out of order, and one without the other', () => {
    expect(() => splitDays(days, { validFrom: dates[90], testFrom: dates[80] })).toThrow(/has to come after/)
    expect(() => splitDays(days, { testFrom: dates[90] })).toThrow(/together/)
  })
})
