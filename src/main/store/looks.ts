import type { Store } from './database'
import type { StoredRun } from './runs'

type Looker = Pick<StoredRun, 'datasetId' | 'split'> & { id: number | string }

/** Seeing the same result again teaches nothing new, so it counts once. The record outlives the run. */
export function recordLook({ db }: Store, { id, datasetId, split: { test } }: Looker, portfolio = ''): void {
  const look = [datasetId, String(id), portfolio, test.from, test.to]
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
  { datasetId, split: { test } }: Looker
): { models: number; portfolios: number } {
  const query = db.prepare(`
    SELECT count(DISTINCT model) AS models, count(nullif(portfolio, '')) AS portfolios FROM test_looks
    WHERE dataset_id = ? AND first <= ? AND last >= ?`)
  return query.get(datasetId, test.to, test.from) as { models: number; portfolios: number }
}
