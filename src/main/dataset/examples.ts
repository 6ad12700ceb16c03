import { sum, sumBy } from 'es-toolkit'
import { SCORE_NAMES } from '@contract/datasets'
import type { Settings } from '@contract/settings'
import type { Day } from '../market/days'
import { lastForecastDay, type Market } from '../market/market'
import type { Span } from '../market/split'
import { PRICE_FEATURES, recentVolatility } from './features'
import { asKnownAtEachCutoff, riseLabel, targetMoves } from './question'
import { fitScale, standardise, type Moments, type Scaling } from './scaling'

/** A scorer's view of one item: five scores, or an embedding. */
export interface ScoredItem {
  stock: number
  session: Day
  features: Float32Array
}

export interface Observations {
  market: Market
  /** In order of publication. */
  news: ScoredItem[]
}

/** Values and whether they exist. A missing value is zero. */
export interface Panel {
  width: number
  /** [stock, day, width] */
  values: Float32Array
  /** [stock, day] */
  present: Float32Array
}

/** A market as the model reads it. */
export interface Examples {
  stocks: number
  days: number
  scaling: Scaling
  prices: Panel
  news?: Panel
  /** Standardised returns. Where one is present, the day is labelled. A driver's never is. */
  moves: Panel
  /** [stock, day]: 1 for a rise, 0 for a fall, and a half for an unchanged close. */
  rises: Float32Array
  /** [stock]: the last day that it is forecast for. */
  lastDays: number[]
}

/** Returns [stock][day], with NaN where there is no value. Made on demand, so that only one is in memory. */
type Feature = () => Float64Array[]

function standardisedPanel(
  features: Feature[],
  present: Float32Array,
  scaleOf: (rows: Float64Array[], feature: number) => Moments[]
): Panel {
  const width = features.length
  const values = new Float32Array(present.length * width)
  features.forEach((feature, column) => {
    const rows = feature()
    scaleOf(rows, column).forEach((moments, stock) => {
      const row = rows[stock]
      for (let day = 0, cell = stock * row.length; day < row.length; day++, cell++) {
        if (!present[cell] || !Number.isFinite(row[day])) continue
        values[cell * width + column] = standardise(row[day], moments)
      }
    })
  })
  return { width, values, present }
}

const [CORRELATION, IMPORTANCE] = (['correlation', 'importance'] as const).map((name) => SCORE_NAMES.indexOf(name))

/** The items of a stock's day that count, with shares that add up to 1. Embeddings have no scores to weigh by. */
export function sharesOf<Item extends ScoredItem>(
  items: Item[],
  { newsPerDay, newsWeighting }: Settings
): { item: Item; share: number }[] {
  const latest = items.slice(-newsPerDay)
  const weighs = newsWeighting === 'relevance' && latest[0]?.features.length === SCORE_NAMES.length
  const weights = latest.map(({ features }) => (weighs ? 1 + features[CORRELATION] * features[IMPORTANCE] : 1))
  const total = sum(weights)
  return latest.map((item, at) => ({ item, share: weights[at] / total }))
}

/** Averages the latest items of each stock's day. The embedding layer is linear, so this also averages their embeddings. */
function pooledNews({ market, news }: Observations, settings: Settings, width: number): [Feature[], Float32Array] {
  const days = market.days.length
  const indexOf = new Map(market.days.map((day, index) => [day, index]))
  const within = news.filter(({ session }) => indexOf.has(session))
  const cells = Map.groupBy(within, ({ stock, session }) => stock * days + (indexOf.get(session) as number))
  const present = new Float32Array(market.stocks.length * days).map((_, cell) => Number(cells.has(cell)))

  const shares = [...cells].map(([cell, items]) => [cell, sharesOf(items, settings)] as const)
  const features = Array.from({ length: width }, (_, column) => () => {
    const rows = market.stocks.map(() => new Float64Array(days).fill(NaN))
    for (const [cell, items] of shares) {
      rows[Math.floor(cell / days)][cell % days] = sumBy(items, ({ item, share }) => share * item.features[column])
    }
    return rows
  })
  return [features, present]
}

/** `basis` is the training days to fit the scaling on, or a scaling fitted before. */
export function buildExamples(observations: Observations, settings: Settings, basis: Span | Scaling): Examples {
  const { market } = observations
  const stocks = market.stocks.length
  const days = market.days.length
  const scaling: Scaling = 'start' in basis ? { prices: [], news: [], moves: [] } : basis
  const panel = (name: keyof Scaling, features: Feature[], present: Float32Array): Panel =>
    standardisedPanel(features, present, (rows, feature) => {
      if ('start' in basis) scaling[name][feature] = fitScale(rows, basis, name === 'news' ? 'pooled' : 'own')
      return scaling[name][feature]
    })
  const cellsOf = (returns: Float64Array[], valueOf: (move: number) => number): Float32Array => {
    const cells = new Float32Array(stocks * days)
    returns.forEach((row, stock) => row.forEach((move, day) => (cells[stock * days + day] = valueOf(move))))
    return cells
  }
  const present = (returns: Float64Array[]) => cellsOf(returns, (move) => Number(Number.isFinite(move)))

  const known = asKnownAtEachCutoff(market)
  const outcomes = targetMoves(market)
  const volatilities = settings.volatilityScaling ? market.returns.map(recentVolatility) : undefined
  const scaled = (row: Float64Array, stock: number) =>
    volatilities ? row.map((value, day) => value / volatilities[stock][day]) : row
  const priceFeatures = PRICE_FEATURES[settings.priceFeatures].map(
    (feature) => () => market.stocks.map((_, stock) => scaled(feature(known, stock), stock))
  )
  const newsWidth = 'start' in basis ? observations.news.at(0)?.features.length : basis.news.length
  return {
    stocks,
    days,
    scaling,
    prices: panel('prices', priceFeatures, present(known.returns)),
    news: newsWidth ? panel('news', ...pooledNews(observations, settings, newsWidth)) : undefined,
    moves: panel('moves', [() => outcomes.map(scaled)], present(outcomes)),
    rises: cellsOf(outcomes, (move) => riseLabel(move, market)),
    lastDays: market.stocks.map((stock) => lastForecastDay(market, stock))
  }
}

/** A [stock, day] matrix as one view per stock of the days in the span. */
export function rowsIn(matrix: Float32Array, { stocks, days }: Examples, { start, end }: Span): Float32Array[] {
  return Array.from({ length: stocks }, (_, stock) => matrix.subarray(stock * days + start, stock * days + end))
}
