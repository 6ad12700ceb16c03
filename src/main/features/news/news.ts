import { SCORE_NAMES, SCORE_SCALES } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { Correction, Distributions, ListedItem, NewsQuery, ScorerFacts, SentimentSeries } from '@contract/scoring'
import { float32 } from '../../formats/csv'
import { toIsoDate } from '../../market/days'
import { publicationText } from '../../market/sessions'
import { transaction, type Store } from '../../store/database'
import { hasItem, type NewsFilter } from '../../store/news'
import { latestRevision, saveFeatures, saveScorer } from '../../store/scores'
import { marketData, requireDataset } from '../data/market-data'
import { sessionWindows, sortedNews } from './news-order'
import { rankedScorers, requireScorer } from './scorers'

const SAMPLED_FOR_DISTRIBUTIONS = 10_000
const MANUAL: ScorerFacts = { kind: 'manual', label: 'Corrected by hand', width: SCORE_NAMES.length, provenance: {} }

function matching(store: Store, query: NewsQuery, more: NewsFilter = {}) {
  const { scorer, ticker, search, from, to, score } = query
  const dataset = requireDataset(store, query.dataset)
  const data = marketData(store, dataset)
  const chosen = scorer ? [requireScorer(store, dataset, scorer)] : rankedScorers(store, dataset)
  const scorerId = chosen.find(({ kind }) => kind !== 'embedding')?.id ?? null
  const filter = {
    stockIds: ticker === undefined ? undefined : data.newsIds(ticker),
    windows: from || to ? sessionWindows(data, query) : undefined,
    score: score && { index: SCORE_NAMES.indexOf(score.name), min: score.min, max: score.max },
    search,
    ...more
  }
  return sortedNews(store, data, { scorerId, revision: latestRevision(store) }, filter, query)
}

export function listNews(store: Store, query: NewsQuery): IteratorObject<ListedItem> {
  return matching(store, query).map(({ id, ticker, headline, session, features, corrected, ...publication }) => ({
    id,
    published: publicationText(publication),
    ticker,
    headline,
    session: toIsoDate(session),
    scores: features && Array.from(features, float32),
    corrected
  }))
}

/** A larger share of the items is drawn while the filters leave too few of them. */
function sampleOf(store: Store, query: NewsQuery, share: number): (Float32Array | null)[] {
  const sample = Array.from(matching(store, query, { scored: true, share }), ({ features }) => features)
  if (share >= 1 || sample.length >= SAMPLED_FOR_DISTRIBUTIONS / 2) return sample
  return sampleOf(store, query, (share * SAMPLED_FOR_DISTRIBUTIONS) / (sample.length || 1))
}

export function scoreDistributions(store: Store, query: NewsQuery): Distributions {
  const sample = sampleOf(store, query, SAMPLED_FOR_DISTRIBUTIONS / (requireDataset(store, query.dataset).news || 1))
  const counts = SCORE_NAMES.map(() => new Array<number>(11).fill(0))
  for (const features of sample) {
    features?.forEach((score, index) => {
      const [low, high] = SCORE_SCALES[SCORE_NAMES[index]]
      counts[index][Math.round((10 * (score - low)) / (high - low))]++
    })
  }
  return { sampled: sample.length, counts }
}

/** The mean sentiment of each session that has scored news. */
export function sentimentSeries(store: Store, query: NewsQuery): SentimentSeries {
  const index = SCORE_NAMES.indexOf('sentiment')
  const sessions = Map.groupBy(matching(store, query, { scored: true }), ({ session }) => session)
  return [...sessions].map(([session, items]) => ({
    session: toIsoDate(session),
    sentiment: items.reduce((sum, { features }) => sum + (features?.[index] ?? 0), 0) / items.length
  }))
}

/** A correction overrides every scorer, now and later, until it is taken back. Earlier runs keep what they saw. */
export function correctScores(store: Store, { dataset, id, scores }: Correction): void {
  const datasetId = requireDataset(store, dataset).id
  if (!hasItem(store, datasetId, id)) throw new UserError('no-such-item', `"${dataset}" has no such headline.`)
  transaction(store, () =>
    saveFeatures(store, datasetId, saveScorer(store, MANUAL), [{ id, features: Float32Array.from(scores ?? []) }])
  )
}
