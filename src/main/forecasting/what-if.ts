import { maxBy, range } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { WhatIf } from '@contract/forecasts'
import { buildExamples, type Observations } from '../dataset/examples'
import { PRICE_FIELDS } from '../market/bars'
import { toIsoDate } from '../market/days'
import type { Market } from '../market/market'
import type { Ensemble, History } from './ensemble'

/** The market as it was known before a day. */
function marketBefore(market: Market, day: number): Market {
  const matrices = [...PRICE_FIELDS, 'price', 'returns', 'previous'] as const
  return {
    ...market,
    ...Object.fromEntries(matrices.map((field) => [field, market[field].map((row) => row.subarray(0, day))])),
    days: market.days.slice(0, day),
    unproven: market.unproven.map((own) => own.filter((each) => each < day))
  }
}

/** The market with one stock's last close moved, and its range widened to hold it. */
function withMove(market: Market, stock: number, move: number): Market {
  const last = market.days.length - 1
  const factor = (1 + move) / (1 + market.returns[stock][last])
  if (Number.isNaN(factor))
    throw new UserError(
      'no-move',
      `${market.stocks[stock].ticker} has no move on ${toIsoDate(market.days[last])} to change.`
    )
  const close = market.close[stock][last] * factor
  const changed = (field: 'close' | 'price' | 'returns' | 'high' | 'low', to: (value: number) => number) =>
    market[field].with(stock, market[field][stock].with(last, to(market[field][stock][last])))
  return {
    ...market,
    close: changed('close', () => close),
    price: changed('price', (price) => price * factor),
    unproven: market.unproven.with(
      stock,
      market.unproven[stock].filter((day) => day !== last)
    ),
    returns: changed('returns', () => move),
    high: changed('high', (high) => Math.max(high, close)),
    low: changed('low', (low) => Math.min(low, close))
  }
}

/**
 * Changes the day before `day`, which is read for as many days as there are lags. From `day` on nothing is known, even
 * where the data go further: those days count as missing, and beliefs dated later do not hold.
 */
export async function whatIf(
  ensemble: Ensemble,
  history: History & Observations,
  day: number,
  stock: number,
  { move, scores }: { move?: number; scores?: number[] }
): Promise<WhatIf> {
  const { settings, sizes } = ensemble.model
  const { news } = history
  const market = marketBefore(history.market, day)
  const prior = history.priorOn(day)
  if (scores && scores.length !== sizes.newsWidth)
    throw new UserError(
      'no-scores',
      `This run reads ${sizes.newsWidth ? 'embeddings, not scores' : 'no news'}, so a headline cannot be tried on it.`
    )
  const imagined = {
    market: move === undefined ? market : withMove(market, stock, move),
    news: scores
      ? [...news, { stock, session: market.days[market.days.length - 1], features: Float32Array.from(scores) }]
      : news
  }
  const forecastFrom = (observations: Observations) =>
    ensemble.forecast(
      { examples: buildExamples(observations, settings, ensemble.fit.scaling), priorOn: () => prior },
      { start: day, end: day + settings.lags }
    )
  const before = await forecastFrom({ market, news })
  const after = await forecastFrom(imagined)
  return market.stocks
    .flatMap(({ ticker }, target) => {
      const days = range(settings.lags).map((ahead) => {
        const cell = ahead * sizes.stocks + target
        return { ticker, lag: ahead + 1, before: before[cell], after: after[cell], change: after[cell] - before[cell] }
      })
      return (
        maxBy(
          days.filter(({ change }) => change),
          ({ change }) => Math.abs(change)
        ) ?? []
      )
    })
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change))
}
