import type { NewsQuery } from '@contract/scoring'
import { anyRefused } from '../shared/typed-values'

export const BY_SCORE: Record<string, NewsQuery['score']> = {
  'Good news': { name: 'sentiment', min: 0.3, max: 1 },
  'Bad news': { name: 'sentiment', min: -1, max: -0.3 },
  Important: { name: 'importance', min: 7, max: 10 },
  'High impact': { name: 'impact', min: 7, max: 10 },
  Lasting: { name: 'duration', min: 5, max: 10 },
  Unrelated: { name: 'correlation', min: 0, max: 3 }
}

/** What picks the headlines for the table, the charts and the export alike. */
export interface Filters {
  ticker: string | null
  search: string
  /** A key of `BY_SCORE`. */
  score: string | null
  from: string | null
  to: string | null
}

export const noFilters = (): Filters => ({ ticker: null, search: '', score: null, from: null, to: null })

export function problemWith({ from, to }: Filters): string | undefined {
  if (anyRefused(from, to)) return 'Correct the date to see the headlines.'
  return from && to && from > to ? 'The first session is after the last.' : undefined
}

export const queryOf = ({ ticker, search, score, from, to }: Filters) => ({
  ticker: ticker ?? undefined,
  search: search.trim(),
  score: BY_SCORE[score ?? ''],
  from: from ?? undefined,
  to: to ?? undefined
})
