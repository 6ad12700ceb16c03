import { expect, test } from 'vitest'
import { weekdays } from '../../bench/planted-market.ts'
import { toSeries } from '../../src/main/market/bars'
import { buildMarket, lastForecastDay } from '../../src/main/market/market'
import { simulate } from '../../src/main/portfolio/simulation'
import { backtestOf, calmBars, stepped } from '../support/bars'
import { barOn, marketOf } from '../support/markets'

const [A, B] = [1, 2].map((seed) => calmBars(seed))
const SHANGHAI = { A: 'shanghai', B: 'shanghai' }

/** One price all day, `limit` away from the close before, for three days from `first`. */
function locked(bars, first, limit) {
  return [0, 1, 2].reduce((own, offset) => {
    const day = first + offset
    const close = own[day - 1].close * (1 + limit)
    const bar = { open: close, high: close, low: close, close, adjClose: close, volume: 1e4 }
    return stepped(own, day, close / own[day].close).with(day, bar)
  }, bars)
}

test.each(['open', 'close'])(
  'a stock at its upper limit is not bought at the %s, where there are limits',
  (tradeAt) => {
    const prices = { A: locked(A, 30, 0.1), B }
    const firstDays = (exchanges) =>
      backtestOf(marketOf(prices, exchanges), { top: 1, tradeAt }).held.slice(0, 4).flat()
    expect(firstDays(SHANGHAI)).toEqual([1, 1, 1, 0])
    expect(firstDays({})).toEqual([0, 0, 0, 0])
  }
)

test('a stock that resumes after a suspension at its upper limit is not bought', () => {
  const suspended = locked(A, 30, 0.1).map((bar, day) => (day === 28 || day === 29 ? null : bar))
  const resumed = suspended.with(27, { ...A[29] })
  const { held } = backtestOf(marketOf({ A: resumed, B }, SHANGHAI), { top: 1, tradeAt: 'open' })
  expect(held.slice(0, 4).flat()).toEqual([1, 1, 1, 0])
})

test('a holding at its lower limit is not sold, and one at its upper limit may be', () => {
  const heldAround = (limit) => {
    const { plan } = backtestOf(marketOf({ A: locked(A, 40, limit), B }, SHANGHAI), { top: 1 })
    const turned = { stocks: Uint32Array.of(1, 0), probability: Float32Array.of(0.1, 0.9) }
    const held = []
    simulate(
      { ...plan, rankings: plan.rankings.fill(turned, 10) },
      { onClose: (_, account) => held.push(account.held.includes(0)) }
    )
    return held.slice(9, 14)
  }
  expect(heldAround(-0.1)).toEqual([true, true, true, true, false])
  expect(heldAround(0.1)).toEqual([true, false, false, false, false])
})

test('a delisting that is dated on a Saturday is paid on the Monday', () => {
  const stocks = ['A', 'B', 'C', 'D', 'E'].map((ticker) => ({
    ticker,
    kind: 'stock',
    exchange: 'new-york',
    delistedOn: null
  }))
  const series = (bars, more = []) => toSeries([...bars.map((bar, day) => barOn(weekdays(60)[day], bar)), ...more])
  const delisted = series(A.slice(0, 40), [barOn('2012-02-25', { close: A[39].close / 10 })])
  const market = buildMarket(stocks.with(0, { ...stocks[0], delistedOn: '2012-02-25' }), [
    delisted,
    ...Array(4).fill(series(B))
  ])
  expect(market.returns[0][40]).toBeCloseTo(-0.9)
  expect(backtestOf(market).held[10]).not.toContain(0)
})

test.each([0.1, 0])('a delisted holding pays %d of its price, and that cash is invested again', (share) => {
  const paid = { close: share * A[39].close }
  const prices = { A: [...A.slice(0, 40), paid], B }
  const market = marketOf(prices, {}, { A: { delistedOn: weekdays(41)[40] } })
  const before = backtestOf(marketOf({ A: A.slice(0, 40), B: B.slice(0, 40) }), { tradeAt: 'previous-close' }).value
  const { value, held } = backtestOf(market, { tradeAt: 'previous-close' })
  expect(value).toBeCloseTo((before * (share + B[40].close / B[39].close) * B[59].close) / 2 / B[40].close, 8)
  expect(held.at(-1)).toEqual([1])
  expect(lastForecastDay(market, market.stocks[0])).toBe(40)
})
