import { z } from 'zod'
import { dataset as datasetSchema, type Benchmark, type Dataset, type Version } from '@contract/datasets'
import type { Edge } from '@contract/graphs'
import { importOptions } from '@contract/imports'
import type { ClosingTimes } from '../market/calendars'
import { now, type Store } from './database'
import { parseStored } from './stored-json'

/** What a version changes besides the rows that name it, as it stood before. */
export const storedUndoRecord = z.object({
  /** By signature. */
  answers: z.array(z.tuple([z.string(), importOptions])),
  /** Its scores are the revisions after the first, up to the second. */
  revisions: z.tuple([z.int(), z.int()])
})
export type UndoRecord = z.infer<typeof storedUndoRecord>

/** A data set as it stood after one import. */
export interface DataVersion {
  id: number
  version: number
}

/** The SQL condition that a row's `version` counts in this one: it is no later, and had not been undone by then. */
export const heldIn = ({ id, version }: DataVersion): string => `version <= ${version}
  AND version NOT IN (SELECT version FROM dataset_versions WHERE dataset_id = ${id} AND undone_in <= ${version})`

const storedTotals = datasetSchema.pick({ stocks: true, days: true, range: true, prices: true, news: true })
export type Totals = z.infer<typeof storedTotals>

interface DatasetRow extends DataVersion {
  name: string
  simulated: number
  benchmark: Benchmark | null
  totals: string
  scoredNews: number
}

const SELECT = `
  SELECT id, name, simulated, version, benchmark, totals, (
    SELECT coalesce(max(scored), 0) FROM scorer_totals WHERE dataset_id = id
  ) AS scoredNews
  FROM datasets JOIN dataset_versions ON dataset_id = id`
const LATEST = 'version = (SELECT max(version) FROM dataset_versions WHERE dataset_id = id)'

const toDataset = ({ totals, simulated, ...row }: DatasetRow): Dataset => ({
  ...row,
  simulated: Boolean(simulated),
  ...parseStored(storedTotals, totals, `the totals of "${row.name}"`)
})

export function listDatasets({ db }: Store): Dataset[] {
  return db.prepare<[], DatasetRow>(`${SELECT} WHERE ${LATEST} ORDER BY id DESC`).all().map(toDataset)
}

export function findDataset({ db }: Store, name: string, version?: number): Dataset | undefined {
  const query = db.prepare<[object], DatasetRow>(
    `${SELECT} WHERE name = @name AND ${version ? 'version = @version' : LATEST}`
  )
  const row = query.get({ name, version })
  return row && toDataset(row)
}

export function insertDataset({ db }: Store, name: string, simulated: boolean): number {
  return Number(
    db.prepare('INSERT INTO datasets (name, simulated) VALUES (?, ?)').run(name, Number(simulated)).lastInsertRowid
  )
}

export interface VersionFacts {
  benchmark: Benchmark | null
  /** What made the version, as the history shows it. */
  change: string
  undoRecord?: UndoRecord
}

/** The closing times go with it, so that a newer table of calendars never moves a headline that a run has read. */
export function insertVersion(
  { db }: Store,
  { id, version }: DataVersion,
  { benchmark, change, undoRecord }: VersionFacts,
  totals: Totals,
  closingTimes: Record<string, ClosingTimes>
): void {
  const documents = [totals, closingTimes, undoRecord].map((value) => (value ? JSON.stringify(value) : null))
  db.prepare(
    `
    INSERT INTO dataset_versions (dataset_id, version, created_at, benchmark, change, totals, closing_times, undo_record)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?)`
  ).run(id, version, now(), benchmark, change, documents)
}

const storedClosingTimes = z.record(
  z.string(),
  z.object({
    zone: z.string(),
    closes: z.object({
      usual: z.array(z.tuple([z.number(), z.string()])),
      unusual: z.record(z.string(), z.string())
    })
  })
)

/** By exchange; null for a version of an earlier format. */
export function readClosingTimes({ db }: Store, { id, version }: DataVersion): Record<string, ClosingTimes> | null {
  const query = db.prepare('SELECT closing_times FROM dataset_versions WHERE dataset_id = ? AND version = ?')
  const stored = query.pluck().get(id, version) as string | null
  return stored ? parseStored(storedClosingTimes, stored, `the closing times of a data set's version ${version}`) : null
}

/** Newest first. */
export function listVersions({ db }: Store, datasetId: number): Omit<Version, 'undoable'>[] {
  const query = db.prepare<[number], Omit<Version, 'undoable'>>(`
    SELECT version, created_at AS createdAt, coalesce(change, 'An import or repair') AS change, undone_in AS undoneIn,
      totals ->> 'stocks' AS stocks, totals ->> 'prices' AS prices, totals ->> 'news' AS news
    FROM dataset_versions WHERE dataset_id = ? ORDER BY version DESC`)
  return query.all(datasetId)
}

export function insertTrueEdges({ db }: Store, datasetId: number, edges: Edge[]): void {
  const insert = db.prepare('INSERT INTO true_edges VALUES (?, ?, ?, ?)')
  for (const { source, target, lag } of edges) insert.run(datasetId, source, target, lag)
}

export function trueEdges({ db }: Store, datasetId: number): Edge[] {
  return db.prepare<[number], Edge>('SELECT source, target, lag FROM true_edges WHERE dataset_id = ?').all(datasetId)
}

/** With all that belongs to it. Experiments keep their results, and scorers their caches, which may have been paid for. */
export function deleteDatasetRows({ db }: Store, id: number): void {
  db.prepare('DELETE FROM runs WHERE dataset_id = ?').run(id)
  db.prepare('DELETE FROM datasets WHERE id = ?').run(id)
}
