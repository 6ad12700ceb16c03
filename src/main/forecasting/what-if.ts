import { maxBy, range } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { WhatIf } from '@contract/forecasts'
import { toIsoDate } from '../market/days'
import type { Market } from '../market/market'
import { buildExamples, type Observations } from '../training/examples'
import type { Ensemble, History } from './ensemble'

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
    returns: changed('returns', () => move),
    high: changed('high', (high) => Math.max(high, close)),
    low: changed('low', (low) => Math.min(low, close))
  }
}

/** The last day is read for as many days as there are lags. The days between are not known yet, and count as missing. */
export async function whatIf(
  ensemble: Ensemble,
  history: History & Observations,
  stock: number,
  { move, scores }: { move?: number; scores?: number[] }
): Promise<WhatIf> {
  const [{ market, news }, { settings, sizes }] = [history, ensemble.model]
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
  const span = { start: market.days.length, end: market.days.length + settings.lags }
  const before = await ensemble.forecast(history, span)
  const after = await ensemble.forecast(
    { ...history, examples: buildExamples(imagined, settings, ensemble.fit.scaling) },
    span
  )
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
