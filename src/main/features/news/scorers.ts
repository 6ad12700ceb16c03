import { attempt, sortBy } from 'es-toolkit'
import type { Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { DatasetScorer, ScorerFacts } from '@contract/scoring'
import { grouped } from '@contract/wording'
import type { Store } from '../../store/database'
import { listScorers, type StoredScorer } from '../../store/scores'
import { requireDataset } from '../data/market-data'
import { splitOf } from '../data/split'

/** The word list as it was before it knew a company's name from its first word. */
const isOutdated = ({ kind, provenance }: ScorerFacts): boolean => kind === 'words' && provenance.rules === '1'

/** In the order of preference: the last at work, but the word list, embeddings and partial scorings only failing others. */
export function rankedScorers(store: Store, { id, news }: Pick<Dataset, 'id' | 'news'>): StoredScorer[] {
  const reservations = ({ kind, scored }: StoredScorer) =>
    scored < news / 2 ? 2 : Number(kind === 'words' || kind === 'embedding')
  return sortBy(listScorers(store, id), [reservations, (scorer) => Number(isOutdated(scorer))]).map((scorer) =>
    isOutdated(scorer) ? { ...scorer, label: 'Word list (earlier rules)' } : scorer
  )
}

export function requireScorer(store: Store, dataset: Dataset, id: number): StoredScorer {
  const scorers = rankedScorers(store, dataset)
  const found = scorers.find((scorer) => scorer.id === id)
  if (found) return found
  const known = scorers.map((scorer) => `${scorer.id} (${scorer.label})`).join(', ') || 'none'
  throw new UserError('no-such-scorer', `No scorer ${id} has scored "${dataset.name}". Its scorers are: ${known}.`)
}

/** A model that has read how the story ended can score a headline with hindsight. */
export function hindsightWarning({ label, knowsUntil }: ScorerFacts, testFrom: string | undefined): string | null {
  if (!knowsUntil || !testFrom || knowsUntil < testFrom) return null
  return `${label} may have been trained on text up to ${knowsUntil}, so it may know how the test period turned out. Results that use it may flatter.`
}

const outdatedWarning = (scorer: ScorerFacts): string | null =>
  isOutdated(scorer)
    ? 'These scores misjudge which headlines are about a company with a name such as "The …". Score with the word list again.'
    : null

export function coverageWarning(scorer: StoredScorer, { news }: Dataset): string | null {
  const { label, scored } = scorer
  const gap =
    scored < news && `${label} has scored ${grouped(scored)} of ${grouped(news)} headlines. The rest are left out.`
  return [outdatedWarning(scorer), gap].filter(Boolean).join(' ') || null
}

export function scorersOf(store: Store, name: string): DatasetScorer[] {
  const dataset = requireDataset(store, name)
  // A data set that is too short to split yet could have any of its days tested on.
  const [, split] = attempt(() => splitOf(store, dataset))
  const testDay = split?.test.from ?? dataset.range?.from
  return rankedScorers(store, dataset).map((scorer) => ({
    ...scorer,
    warning: outdatedWarning(scorer) ?? (dataset.simulated ? null : hindsightWarning(scorer, testDay))
  }))
}
