import type { DateRange } from '@contract/values'
import type { Store } from './database'
import type { StoredRun } from './runs'

/** One sight of a result on the test days. */
export interface Look {
  datasetId: number
  /** A run's id, or the key of an experiment's cell. */
  model: string
  /** The strategy, in words; empty for the forecasts' own scores. */
  portfolio: string
  test: DateRange
}

export function lookAt({ id, datasetId, split }: StoredRun, portfolio = ''): Look {
  return { datasetId, model: String(id), portfolio, test: split.test }
}

/** Seeing the same result again teaches nothing new, so it counts once. The record outlives the run. */
export function recordLook({ db }: Store, { datasetId, model, portfolio, test }: Look): void {
  const look = [datasetId, model, portfolio, test.from, test.to]
  // Reading first spares a write, which would wait behind an import.
  if (
    db.prepare('SELECT 1 FROM test_looks WHERE (dataset_id, model, portfolio, first, last) = (?, ?, ?, ?, ?)').get(look)
  )
    return
  db.prepare('INSERT OR IGNORE INTO test_looks SELECT id, ?, ?, ?, ? FROM datasets WHERE id = ?').run(
    look.slice(1),
    datasetId
  )
}

/** How many models and portfolios have been scored on any of these test days. */
export function countLooks(
  { db }: Store,
  { datasetId, split: { test } }: StoredRun
): { models: number; portfolios: number } {
  const query = db.prepare(`
    SELECT count(DISTINCT model) AS models, count(nullif(portfolio, '')) AS portfolios FROM test_looks
    WHERE dataset_id = ? AND first <= ? AND last >= ?`)
  return query.get(datasetId, test.to, test.from) as { models: number; portfolios: number }
}
