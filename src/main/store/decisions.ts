import { importOptions, type ImportOptions } from '@contract/imports'
import type { Decision } from '../market/health'
import type { Store } from './database'
import { heldIn, type DataVersion } from './datasets'
import { parseStored } from './stored-json'

/** By stock id, oldest first. */
export function readDecisions({ db }: Store, version: DataVersion): Map<number, Decision[]> {
  const query = db.prepare<[number], Decision & { stockId: number }>(`
    SELECT stock_id AS stockId, fault, day, action, divisor FROM verdicts JOIN stocks ON stocks.id = stock_id
    WHERE dataset_id = ? AND ${heldIn(version)} ORDER BY version`)
  return Map.groupBy(query.all(version.id), ({ stockId }) => stockId)
}

export function insertDecisions({ db }: Store, stockId: number, version: number, decisions: Decision[]): void {
  const insert = db.prepare('INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?)')
  for (const { fault, day, action, divisor } of decisions) insert.run(stockId, version, fault, day, action, divisor)
}

/** What the user said of a data set's files: by header, and under '' what holds for all of them. */
export function readAnswers({ db }: Store, datasetId: number): Map<string, ImportOptions> {
  const query = db.prepare<[number], [string, string]>(
    'SELECT signature, answers FROM import_answers WHERE dataset_id = ?'
  )
  return new Map(
    query
      .raw()
      .all(datasetId)
      .map(([signature, answers]) => [
        signature,
        parseStored(importOptions, answers, 'the answers given for earlier imports')
      ])
  )
}

/** Lays the answers over those already remembered. */
export function saveAnswers({ db }: Store, datasetId: number, signature: string, answers: ImportOptions): void {
  db.prepare(
    `
    INSERT INTO import_answers VALUES (?, ?, ?)
    ON CONFLICT DO UPDATE SET answers = json_patch(answers, excluded.answers)`
  ).run(datasetId, signature, JSON.stringify(answers))
}
