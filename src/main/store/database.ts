import { mkdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { UserError } from '@contract/errors'
import { DATABASE, formatCopy } from './layout'
import { MIGRATIONS } from './migrations'
import { writeWhole } from './partials'

/** How long a write waits for another process's, such as a large import's. */
export const BUSY_TIMEOUT_MS = 60_000

export interface Store {
  folder: string
  db: Database.Database
}

export const formatOf = (db: Database.Database): number => db.pragma('user_version', { simple: true }) as number

/** Writes the database as it stands to a new file, even while others write to it. */
export function snapshot({ db }: Store, path: string): void {
  db.prepare('VACUUM INTO ?').run(path)
}

/** A migration may add a file to a run but changes none, so the database alone is enough to go back. */
function keepOldFormat(store: Store): void {
  const path = join(store.folder, formatCopy(formatOf(store.db)))
  mkdirSync(dirname(path), { recursive: true })
  writeWhole(store.folder, path, (partial) => snapshot(store, partial))
}

function prepare(store: Store, migrations: string[]): void {
  const { db, folder } = store
  if (formatOf(db) > migrations.length)
    throw new UserError('newer-workspace', `${folder} was written by a newer CausalStock. Update this one to open it.`)
  // It lets the file shrink on a full disk, and can only be chosen at the start.
  if (!formatOf(db)) db.pragma('auto_vacuum = INCREMENTAL')
  db.pragma('journal_mode = WAL')
  db.pragma('foreign_keys = ON')
  db.function(
    'float_at',
    { deterministic: true },
    (blob: Buffer | null, index: number) => blob?.readFloatLE(4 * index) ?? null
  )
  if (formatOf(db) === migrations.length) return
  if (formatOf(db)) keepOldFormat(store)
  transaction(store, () => {
    // Read again under the lock: another process may have got here first.
    for (const migration of migrations.slice(formatOf(db))) db.exec(migration)
    db.pragma(`user_version = ${migrations.length}`)
  })
}

export function openStore(folder: string, migrations = MIGRATIONS): Store {
  if (statSync(folder, { throwIfNoEntry: false })?.isFile())
    throw new UserError('bad-workspace', `${folder} is a file. A workspace is a folder.`)
  mkdirSync(folder, { recursive: true })
  const store = { folder, db: new Database(join(folder, DATABASE), { timeout: BUSY_TIMEOUT_MS }) }
  try {
    prepare(store, migrations)
    return store
  } catch (error) {
    store.db.close()
    throw error
  }
}

/** All of the change or none of it. */
export function transaction<Result>({ db }: Store, change: () => Result): Result {
  return db.transaction(change).immediate()
}

export const now = (): string => new Date().toISOString()

export const toBlob = (values: Float32Array | Float64Array): Buffer =>
  Buffer.from(values.buffer, values.byteOffset, values.byteLength)

/** A copy, since a blob need not be aligned for floats. */
export const bytesOf = (blob: Buffer): ArrayBuffer => new Uint8Array(blob).buffer
