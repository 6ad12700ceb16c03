import type { Settings } from '@contract/settings'
import { changes, type Market } from './market'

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

const candle = [overClose('open'), overClose('high'), overClose('low')]

export const PRICE_FEATURES: Record<Settings['priceFeatures'], Feature[]> = {
  'same-day': [...candle, adjustedReturn],
  /** Section 4.2's six inputs, freed of the price's scale. */
  six: [...candle, closeReturn, adjustedReturn, volumeChange],
  /** The features that Feng et al. published with KDD17, in their order. */
  eleven: [...candle, closeReturn, adjustedReturn, ...[5, 10, 15, 20, 25, 30].map(meanOverLatest)]
}

export const returnColumn = (features: Settings['priceFeatures']): number =>
  PRICE_FEATURES[features].indexOf(adjustedReturn)
