import { range, sum, sumBy } from 'es-toolkit'
import type { Reason } from '@contract/forecasts'
import { sharesOf, type Observations, type ScoredItem } from '../dataset/examples'
import { standardise, standardScore, type Moments } from '../dataset/scaling'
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

/**
 * What each of a day's stories adds. They enter as a mean, so each has an exact share of what the features add, and of
 * what there being news adds (`presence`). `slopes` and `scale` have one entry for each feature.
 */
function storyEffects(
  stories: { item: Story; share: number }[],
  presence: number,
  slopes: Float32Array,
  scale: Moments[]
): number[] {
  // Where the day's mean was clipped, the model read only this much of each score.
  const unclipped = scale.map((moments, feature) => {
    const mean = sumBy(stories, ({ item, share }) => share * item.features[feature])
    return standardise(mean, moments) / standardScore(mean, moments) || 1
  })
  return stories.map(({ item, share }) => {
    const scores = scale.map((moments, feature) => standardScore(item.features[feature], moments) * unclipped[feature])
    return (presence + sum(scores.map((score, feature) => slopes[feature] * score))) * share
  })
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

  const reasons: Reason[] = []
  for (const [stock, { ticker: source }] of market.stocks.entries()) {
    const scale = examples.scaling.news.map((feature) => feature[stock])
    for (const lag of range(1, Math.min(lags, day) + 1)) {
      const earlier = day - lag
      const cell = stock * lags + lags - lag
      const shared = { source, lag, date: toIsoDate(market.days[earlier]) }
      const move = market.returns[stock][earlier]
      if (earlier < examples.days && examples.prices.present[stock * examples.days + earlier])
        reasons.push({ ...shared, kind: 'price', effect: prices[cell], move, headline: null })

      const own = sharesOf(stories.get(`${stock} ${market.days[earlier]}`) ?? [], settings)
      if (!own.length || !news || !newsSlopes) continue
      const effects = storyEffects(own, news[cell], newsSlopes.subarray(cell * scale.length), scale)
      for (const [at, { item }] of own.entries())
        reasons.push({ ...shared, kind: 'news', effect: effects[at], move: null, headline: item.headline })
    }
  }
  return {
    logit,
    base,
    reasons: reasons.filter(({ effect }) => effect),
    remainder: logit - base - sumBy(reasons, ({ effect }) => effect)
  }
}
