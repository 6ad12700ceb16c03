import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from 'es-toolkit'
import type { Benchmark } from '@contract/datasets'
import { isDiskFull } from '@contract/errors'
import { transaction, type Store } from './database'
import { deleteDatasetRows } from './datasets'
import { removeIfEmpty } from './disk'
import { archiveOf } from './layout'
import { lendingReserve, withReserve } from './reserve'
import { RunFiles } from './run-files'
import { deleteRunRow } from './runs'

// Deleting, in ways that work on a full disk.

const INCREMENTAL_VACUUM = 2
const PAGES_AT_ONCE = 100

export function removeRun(store: Store, runId: number): void {
  withReserve(store.folder, () => deleteRunRow(store, runId))
  new RunFiles(store, runId).removeAll()
}

export function removeArchive(workspace: string, benchmark: Benchmark): void {
  const path = join(workspace, archiveOf(benchmark))
  rmSync(path, { force: true })
  removeIfEmpty(dirname(path))
}

/** Each piece is written back before the next, so the log needs room for one piece only. */
function inPieces({ db, folder }: Store, changesSome: () => boolean): void {
  do db.pragma('wal_checkpoint(RESTART)')
  while (withReserve(folder, changesSome))
}

/** A data set with no version is listed nowhere, and this frees its name too. */
function hideDataset({ db }: Store, id: number): void {
  db.prepare('DELETE FROM runs WHERE dataset_id = ?').run(id)
  db.prepare('DELETE FROM dataset_versions WHERE dataset_id = ?').run(id)
  db.prepare("UPDATE datasets SET name = ' deleted ' || id WHERE id = ?").run(id)
}

/** Also finishes an earlier deletion that was cut short. */
function purgeHiddenDatasets(store: Store): void {
  const { db } = store
  for (const id of db.prepare<[], number>("SELECT id FROM datasets WHERE name = ' deleted ' || id").pluck().all()) {
    for (const [table, rows] of Object.entries({ news: 200, stocks: 1 })) {
      const some = db.prepare(`
        DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE dataset_id = ? LIMIT ${rows})`)
      inPieces(store, () => some.run(id).changes > 0)
    }
    withReserve(store.folder, () => transaction(store, () => deleteDatasetRows(store, id)))
  }
}

/** Rebuilding the database takes room for a copy of it. Where there is none, its free pages are cut off instead. */
function shrink(store: Store): void {
  const { db } = store
  const canCut = db.pragma('auto_vacuum', { simple: true }) === INCREMENTAL_VACUUM
  const [cannotRebuild] = attempt(() => db.exec('PRAGMA auto_vacuum = INCREMENTAL; VACUUM'))
  if (cannotRebuild && canCut)
    inPieces(store, () => {
      db.exec(`PRAGMA incremental_vacuum(${PAGES_AT_ONCE})`)
      return db.pragma('freelist_count', { simple: true }) !== 0
    })
  db.pragma('wal_checkpoint(TRUNCATE)')
}

/** `commit` makes a change in one transaction. From that moment the data set is gone, and the rest only frees space. */
export function removeDatasetAndRuns(store: Store, id: number, commit: (change: () => void) => void): void {
  const runIds = store.db.prepare<[number], number>('SELECT id FROM runs WHERE dataset_id = ?').pluck().all(id)
  try {
    commit(() => deleteDatasetRows(store, id))
  } catch (error) {
    if (!isDiskFull(error)) throw error
    withReserve(store.folder, () => commit(() => hideDataset(store, id)))
  }
  for (const runId of runIds) new RunFiles(store, runId).removeAll()
  purgeHiddenDatasets(store)
  lendingReserve(store.folder, () => shrink(store))
}
