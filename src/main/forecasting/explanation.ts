import { range, sum, sumBy } from 'es-toolkit'
import type { Explanation, Reason } from '@contract/forecasts'
import { sharesOf, type Observations, type ScoredItem } from '../dataset/examples'
import { toIsoDate } from '../market/days'
import { attribute } from './attribution'
import type { Ensemble, History } from './ensemble'

export type Evidence = History & Observations & { news: (ScoredItem & { headline: string })[] }

/** One stock's forecast for a day, as the sum of its reasons. Undefined for a stock with no recent price. */
export async function explain(
  ensemble: Ensemble,
  evidence: Evidence,
  day: number,
  target: number
): Promise<Omit<Explanation, 'date'> | undefined> {
  const { market, examples } = evidence
  const { settings } = ensemble.model
  const { lags } = settings
  const logit = (await ensemble.logits(evidence, { start: day, end: day + 1 }))[target]
  if (Number.isNaN(logit)) return
  const { base, prices, news, newsSlopes } = await attribute(ensemble, evidence, day, target)
  const stories = Map.groupBy<string, Evidence['news'][number]>(
    evidence.news,
    ({ stock, session }) => `${stock} ${session}`
  )

  const reasons = market.stocks.flatMap(({ ticker: source }, stock) =>
    range(1, Math.min(lags, day) + 1).flatMap((lag): Reason[] => {
      const at = day - lag
      const cell = stock * lags + lags - lag
      const shared = { source, lag, date: toIsoDate(market.days[at]) }
      const move = market.returns[stock][at]
      const items = sharesOf(stories.get(`${stock} ${market.days[at]}`) ?? [], settings)
      // A day's news enters as a mean, so each headline has an exact share of what the features add.
      const ofItem = ({ features }: ScoredItem) =>
        sum(
          examples.scaling.news.map((moments, feature) => {
            const { mean, deviation } = moments[stock]
            return deviation > 1e-7
              ? ((newsSlopes?.[cell * features.length + feature] ?? 0) * (features[feature] - mean)) / deviation
              : 0
          })
        )
      return [
        ...(Number.isFinite(move)
          ? [{ ...shared, kind: 'price' as const, effect: prices[cell], move, headline: null }]
          : []),
        ...items.map(({ item, share }) => ({
          ...shared,
          kind: 'news' as const,
          effect: ((news?.[cell] ?? 0) + ofItem(item)) * share,
          move: null,
          headline: item.headline
        }))
      ]
    })
  )

  // The integral is taken in steps. What that leaves over is shared out by size, and log odds become probability.
  const probability = Math.fround(ensemble.probabilityOf(logit))
  const start = ensemble.probabilityOf(base)
  const left =
    (logit - base - sumBy(reasons, ({ effect }) => effect)) / (sumBy(reasons, ({ effect }) => Math.abs(effect)) || 1)
  const scale = (probability - start) / (logit - base || 1)
  const effective = reasons.filter(({ effect }) => effect)
  return {
    ticker: market.stocks[target].ticker,
    probability,
    base: effective.length ? start : probability,
    reasons: effective
      .map((reason) => ({ ...reason, effect: (reason.effect + left * Math.abs(reason.effect)) * scale }))
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
  }
}
