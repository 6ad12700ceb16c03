import { sum } from 'es-toolkit'
import { isLimitMove, LIMIT_SLACK, PRICE_LIMITS } from '../market/exchanges'
import type { Market } from '../market/market'
import type { Account, Orders } from './account'

/** A close at the day's high is common. It shows a lock only at a limit that few moves reach by chance. */
const WIDE_LIMIT = 7

/** A limit is measured from the last price, however long ago: across a suspension the market has no return. */
function moveSinceLastPrice(price: Float64Array, day: number): number {
  if (!(price[day] > 0)) return NaN
  let last = day - 1
  while (last >= 0 && !(price[last] > 0)) last--
  return price[day] / price[last] - 1
}

/**
 * 1 where a stock is locked at its upper limit, -1 at its lower, and else 0. All day it has one price, at a limit or past
 * the lowest. At the close, it is enough that it ends on a wide limit, as the day's high or low.
 */
export function lockOn(market: Market, stock: number, day: number, atClose: boolean): number {
  const { exchange } = market.stocks[stock]
  const limits = PRICE_LIMITS[exchange]
  if (!limits || market.rules === 'first') return 0
  const move = moveSinceLastPrice(market.price[stock], day)
  const high = market.high[stock][day]
  const low = market.low[stock][day]
  if (high === low && 100 * Math.abs(move) >= limits[0] - LIMIT_SLACK) return Math.sign(move)
  if (!atClose || market.close[stock][day] !== (move > 0 ? high : low)) return 0
  return isLimitMove(exchange, move, WIDE_LIMIT) ? Math.sign(move) : 0
}

/** Leaves alone what would have to be bought at an upper limit or sold at a lower, and spreads its weight over the rest. */
export function withinLimits(
  { stocks, weights, kept = [] }: Orders,
  locked: Map<number, number>,
  account: Account
): Orders {
  const isBlocked = ([stock, side]: [number, number]) =>
    side * ((weights[stocks.indexOf(stock)] ?? 0) * account.value - account.worth[stock]) > 0
  const blocked = [...locked].filter(isBlocked).map(([stock]) => stock)
  const free = stocks
    .keys()
    .filter((at) => !blocked.includes(stocks[at]))
    .toArray()
  const scale = sum(weights.map(Math.abs)) / sum(free.map((at) => Math.abs(weights[at])))
  return {
    stocks: free.map((at) => stocks[at]),
    weights: free.map((at) => weights[at] * scale),
    kept: [...kept, ...blocked]
  }
}
