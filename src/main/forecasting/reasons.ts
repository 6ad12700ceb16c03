import { range, sum, sumBy } from 'es-toolkit'
import type { Reason } from '@contract/forecasts'
import { sharesOf, type Observations, type ScoredItem } from '../dataset/examples'
import { standardScore } from '../dataset/scaling'
import { toIsoDate } from '../market/days'
import { attribute } from './attribution'
import type { Ensemble, History } from './ensemble'

type Story = ScoredItem & { headline: string }
export type HistoryWithHeadlines = History & Pick<Observations, 'market'> & { news: Story[] }

/** In log odds, before calibration: logit = base + Σ effect + remainder. */
interface Decomposition {
  logit: number
  base: number
  reasons: Reason[]
  /** What is left over because the integral is taken in steps. */
  remainder: number
}

/** What each source's price and each headline adds to one stock's forecast. Undefined for a stock with no recent price. */
export async function decompose(
  ensemble: Ensemble,
  history: HistoryWithHeadlines,
  day: number,
  target: number
): Promise<Decomposition | undefined> {
  const { market, examples } = history
  const { settings } = ensemble.model
  const { lags } = settings
  const logit = (await ensemble.logits(history, { start: day, end: day + 1 }))[target]
  if (Number.isNaN(logit)) return
  const { base, prices, news, newsSlopes } = await attribute(ensemble, history, day, target)
  const stories = Map.groupBy(history.news, ({ stock, session }) => `${stock} ${session}`)

  /** A day's news enters as a mean, so each headline has an exact share of what the features add. */
  function effectOf({ stock, features }: Story, cell: number): number {
    const ofFeatures = examples.scaling.news.map(
      (moments, feature) =>
        (newsSlopes?.[cell * features.length + feature] ?? 0) * standardScore(features[feature], moments[stock])
    )
    return (news?.[cell] ?? 0) + sum(ofFeatures)
  }

  const reasons: Reason[] = []
  for (const [stock, { ticker: source }] of market.stocks.entries()) {
    for (const lag of range(1, Math.min(lags, day) + 1)) {
      const cell = stock * lags + lags - lag
      const shared = { source, lag, date: toIsoDate(market.days[day - lag]) }
      const move = market.returns[stock][day - lag]
      if (Number.isFinite(move)) reasons.push({ ...shared, kind: 'price', effect: prices[cell], move, headline: null })
      for (const { item, share } of sharesOf(stories.get(`${stock} ${market.days[day - lag]}`) ?? [], settings))
        reasons.push({
          ...shared,
          kind: 'news',
          effect: effectOf(item, cell) * share,
          move: null,
          headline: item.headline
        })
    }
  }
  return {
    logit,
    base,
    reasons: reasons.filter(({ effect }) => effect),
    remainder: logit - base - sumBy(reasons, ({ effect }) => effect)
  }
}
