import { mapValues, range } from 'es-toolkit'
import { weekdays } from '../../bench/planted-market.ts'
import { buildBatch } from '../../src/main/dataset/batches'
import { toSeries } from '../../src/main/market/bars'
import { fromIsoDate } from '../../src/main/market/days'
import { kindOfTicker } from '../../src/main/market/kinds'
import { buildMarket } from '../../src/main/market/market'
import { splitDays } from '../../src/main/market/split'
import { PRESETS } from '../../src/main/model/presets'
import { sizeOf } from '../../src/main/numerics/program'
import { Random } from '../../src/main/numerics/random'
import { defineProblem } from '../../src/main/training/problem'

const EMPTY = { open: NaN, high: NaN, low: NaN, close: NaN, adjClose: NaN, volume: NaN }

export const barOn = (date, fields) => ({ ...EMPTY, day: fromIsoDate(date), ...fields })

/** From each ticker's closes, or whole bars, on consecutive weekdays. Null is a day without a price. */
export function marketOf(prices, exchanges = {}, facts = {}, isKept = () => false) {
  const stocks = Object.keys(prices).map((ticker) => ({
    ticker,
    kind: kindOfTicker(ticker),
    delistedOn: null,
    company: null,
    sector: null,
    marketValue: null,
    exchange: exchanges[ticker] ?? 'new-york',
    ...facts[ticker]
  }))
  const series = Object.values(prices).map((bars) => {
    const dates = weekdays(bars.length)
    return toSeries(
      bars.flatMap((bar, day) =>
        bar === null ? [] : barOn(dates[day], typeof bar === 'number' ? { close: bar } : bar)
      )
    )
  })
  return buildMarket(
    stocks,
    series,
    stocks.map(() => isKept)
  )
}

/** Four stocks that wander together for 100 days, with a gap in one, and news on half of the days. */
export function smallObservations(newsWidth = 5) {
  const random = Random.seeded(5)
  const shared = range(100).map(() => random.normal())
  const walk = () => {
    let close = 100
    return shared.map((move) => {
      const open = close * Math.exp(0.003 * random.normal())
      close *= Math.exp(0.01 * (move + random.normal()))
      return {
        open,
        close,
        high: Math.max(open, close) + random.uniform(),
        low: Math.min(open, close) - random.uniform(),
        volume: random.uniform(1, 9)
      }
    })
  }
  const market = marketOf({ A: walk(), B: walk(), C: walk().with(44, null), D: walk() })
  const slots = newsWidth ? market.days.flatMap((session) => range(4).map((stock) => ({ stock, session }))) : []
  const news = slots.filter(() => random.below(2)).map((slot) => ({ ...slot, features: random.uniforms(newsWidth) }))
  return { market, news }
}

export function smallProblem(preset, { settings = {}, statements = [], newsWidth = 5 } = {}) {
  const { market, news } = smallObservations(newsWidth)
  const sizes = { lags: 3, hidden: 6, encoding: 3, newsEmbedding: 4, batchDays: 12, stretches: 2 }
  return defineProblem({ market, news }, statements, splitDays(market.days, {}), {
    ...PRESETS[preset],
    ...sizes,
    ...settings
  })
}

export const stated = (source, target, lag, belief, more = {}) => ({
  source,
  target,
  lag,
  belief,
  confidence: 0.9,
  from: null,
  note: '',
  ...more
})

/** Parameters away from their starting points, where many gradients are zero. */
export const randomWeights = ({ model }, random) =>
  mapValues(model.parameters.shapes, (shape) => random.uniforms(sizeOf(shape), -0.7, 0.7))

/** All that a gradient program reads: random weights, and a batch of the stretches that begin on `starts`. */
export function valuesFor(problem, priorShare = 0.5, starts = [40, 60]) {
  const random = Random.seeded(2)
  return {
    ...randomWeights(problem, random),
    ...problem.fixed.values,
    ...buildBatch(problem.examples, problem.batching, starts, problem.spans.train),
    graphNoise: random.uniforms(sizeOf(problem.fixed.shapes.free)),
    priorShare: Float32Array.of(priorShare)
  }
}
