import { mapValues, meanBy } from 'es-toolkit'
import type { Stock } from '@contract/datasets'
import type { Settings } from '@contract/settings'
import { changes, type Market } from '../market/market'

/** One value per day for a stock, from that day's prices and earlier ones. NaN where it cannot be known. */
type Feature = (market: Market, stock: number) => Float64Array

const overClose =
  (field: 'open' | 'high' | 'low'): Feature =>
  (market, stock) =>
    market[field][stock].map((value, day) => value / market.close[stock][day] - 1)

const adjustedReturn: Feature = (market, stock) => market.returns[stock]
const closeReturn: Feature = (market, stock) => changes(market.close[stock], market.previous[stock])
const volumeChange: Feature = (market, stock) => changes(market.volume[stock], market.previous[stock]).map(Math.log1p)

/** The mean of the stock's last `count` adjusted closes over the latest, less one. */
const meanOverLatest =
  (count: number): Feature =>
  (market, stock) => {
    const seen: number[] = []
    let total = 0
    return market.price[stock].map((price) => {
      if (Number.isNaN(price)) return NaN
      seen.push(price)
      total += price - (seen.at(-1 - count) ?? 0)
      return seen.length < count ? NaN : total / count / price - 1
    })
  }

/** The mean return of the stocks that have one that day and share the stock's group. */
function groupReturn(groupOf: (stock: Stock) => unknown): Feature {
  const known = new WeakMap<Market, Map<unknown, Float64Array>>()
  return (market, stock) => {
    const means = known.get(market) ?? new Map<unknown, Float64Array>()
    const group = groupOf(market.stocks[stock])
    if (!means.has(group)) {
      const rows = market.returns.filter(
        (_, other) => market.stocks[other].kind === 'stock' && groupOf(market.stocks[other]) === group
      )
      const meanOn = (day: number) =>
        meanBy(
          rows.filter((row) => !Number.isNaN(row[day])),
          (row) => row[day]
        )
      known.set(
        market,
        means.set(
          group,
          market.returns[stock].map((_, day) => meanOn(day))
        )
      )
    }
    return means.get(group) as Float64Array
  }
}

/** RiskMetrics' daily decay. */
const DECAY = 0.94
const MIN_MOVES = 5

/** For each day, the root of the decayed mean of the squared returns before it. */
export function recentVolatility(returns: Float64Array): Float64Array {
  let squares = 0
  let weight = 0
  let count = 0
  return returns.map((move) => {
    const volatility = count < MIN_MOVES ? NaN : Math.sqrt(squares / weight) || NaN
    if (!Number.isNaN(move)) {
      squares = DECAY * squares + move ** 2
      weight = DECAY * weight + 1
      count = count + 1
    }
    return volatility
  })
}

const FEATURES = {
  open_over_close: overClose('open'),
  high_over_close: overClose('high'),
  low_over_close: overClose('low'),
  close_return: closeReturn,
  adjusted_return: adjustedReturn,
  log_volume_change: volumeChange,
  market_return: groupReturn(() => 0),
  sector_return: groupReturn(({ sector }) => sector),
  ...Object.fromEntries([5, 10, 15, 20, 25, 30].map((count) => [`mean_${count}_over_latest`, meanOverLatest(count)]))
} as Record<string, Feature>

const CANDLE = ['open_over_close', 'high_over_close', 'low_over_close']

export const FEATURE_NAMES: Record<Settings['priceFeatures'], string[]> = {
  'same-day': [...CANDLE, 'adjusted_return'],
  context: [...CANDLE, 'adjusted_return', 'market_return', 'sector_return'],
  /** Section 4.2's six inputs, freed of the price's scale. */
  six: [...CANDLE, 'close_return', 'adjusted_return', 'log_volume_change'],
  /** The features that Feng et al. published with KDD17, in their order. */
  eleven: [
    ...CANDLE,
    'close_return',
    'adjusted_return',
    ...Object.keys(FEATURES).filter((name) => name.startsWith('mean_'))
  ]
}

export const PRICE_FEATURES = mapValues(FEATURE_NAMES, (names) => names.map((name) => FEATURES[name]))

export const returnColumn = (features: Settings['priceFeatures']): number =>
  PRICE_FEATURES[features].indexOf(adjustedReturn)
