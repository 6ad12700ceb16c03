import type { Statement } from '@contract/priors'
import { now, type Store } from './database'

export function insertPriorVersion({ db }: Store, datasetId: number, name: string, statements: Statement[]): number {
  const insert = db.prepare(`
    INSERT INTO prior_versions (dataset_id, name, version, created_at, statements)
    SELECT @datasetId, @name, coalesce(max(version), 0) + 1, @now, @statements FROM prior_versions
    WHERE dataset_id = @datasetId AND name = @name RETURNING version`)
  return insert.pluck().get({ datasetId, name, now: now(), statements: JSON.stringify(statements) }) as number
}

export function latestPriorVersionId({ db }: Store, datasetId: number, name: string): number | null {
  return db
    .prepare('SELECT max(id) FROM prior_versions WHERE dataset_id = ? AND name = ?')
    .pluck()
    .get(datasetId, name) as number | null
}

export function readStatements({ db }: Store, versionId: number): Statement[] {
  return JSON.parse(
    db.prepare('SELECT statements FROM prior_versions WHERE id = ?').pluck().get(versionId) as string
  ) as Statement[]
}
