import { gunzipSync, gzipSync } from 'node:zlib'
import { attempt } from 'es-toolkit'
import type { PriorVersion, Statement } from '@contract/priors'
import { now, type Store } from './database'
import { damagedRecord } from './stored-json'

export type StoredPriorVersion = PriorVersion & { id: number }

const SELECT =
  'SELECT id, name, version, created_at AS createdAt, change, count FROM prior_versions WHERE dataset_id = @datasetId'

export function insertPriorVersion(
  { db }: Store,
  datasetId: number,
  version: Pick<PriorVersion, 'name' | 'version' | 'change'>,
  statements: Statement[]
): void {
  const insert = db.prepare(`
    INSERT INTO prior_versions (dataset_id, name, version, created_at, change, count, statements)
    VALUES (@datasetId, @name, @version, @now, @change, @count, @statements)`)
  insert.run({
    ...version,
    datasetId,
    now: now(),
    count: statements.length,
    statements: gzipSync(JSON.stringify(statements))
  })
}

/** The latest version of each prior, the last edited first. */
export function listPriors({ db }: Store, datasetId: number): StoredPriorVersion[] {
  const latest = 'SELECT max(id) FROM prior_versions WHERE dataset_id = @datasetId GROUP BY name'
  return db.prepare<[object], StoredPriorVersion>(`${SELECT} AND id IN (${latest}) ORDER BY id DESC`).all({ datasetId })
}

/** Newest first. */
export function listPriorVersions({ db }: Store, datasetId: number, name: string): StoredPriorVersion[] {
  return db
    .prepare<[object], StoredPriorVersion>(`${SELECT} AND name = @name ORDER BY version DESC`)
    .all({ datasetId, name })
}

/** False for a run from before bans took precedence. */
export function bansWinIn({ db }: Store, runId: number): boolean {
  return db.prepare('SELECT bans_win FROM runs WHERE id = ?').pluck().get(runId) !== 0
}

/** There can be a million, and gzip's own checksum finds any damage, so they skip the schema. */
export function readStatements({ db }: Store, versionId: number): Statement[] {
  const packed = db.prepare('SELECT statements FROM prior_versions WHERE id = ?').pluck().get(versionId) as Buffer
  const [, json] = attempt(() => gunzipSync(packed).toString())
  if (json === null) throw damagedRecord("a prior's statements", 'it cannot be read')
  return JSON.parse(json) as Statement[]
}
