import { accessSync, constants, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { UserError } from '@contract/errors'
import { snapshot, type Store } from './database'
import { copyFile, flush, flushFolder, flushFolders, removeEmptyFolders, removeIfEmpty } from './disk'
import { DATABASE, DATABASE_FILES, filesOfRun, liesInOwnFolder, RESERVE, sideFiles } from './layout'
import { partialIn } from './partials'
import { damagedRuns } from './run-check'
import { isWhole } from './safetensors'

interface Copy {
  /** All that was copied besides the database. */
  files: string[]
  /** A sentence for each run that is not whole in the copy. */
  damaged: string[]
}

/** A file that has gone or cannot be read does not hold up the rest. Checking the copy tells whether it mattered. */
function copyRunFile(from: string, to: string): boolean {
  try {
    copyFile(from, to)
    return true
  } catch (error) {
    if (isWhole(from)) throw error
    return false
  }
}

/** Writes the database, its runs' files and some others into a new folder, flushes them, and checks what arrived. */
export function copyInto(store: Store, folder: string, others: string[] = []): Copy {
  mkdirSync(folder, { recursive: true })
  // The database goes first, so every run that it calls finished has its files by the time that they are copied.
  snapshot(store, join(folder, DATABASE))
  flush(join(folder, DATABASE))
  const db = new Database(join(folder, DATABASE), { readonly: true })
  try {
    const runIds = db.prepare<[], number>('SELECT id FROM runs').pluck().all()
    const files = runIds
      .flatMap((runId) => filesOfRun(store.folder, runId))
      .filter((name) => copyRunFile(join(store.folder, name), join(folder, name)))
    for (const name of others) copyFile(join(store.folder, name), join(folder, name))
    files.push(...others)
    flushFolders(folder, files)
    return { files, damaged: damagedRuns({ db, folder }) }
  } finally {
    db.close()
  }
}

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)))

function requireNewFolder(workspace: string, folder: string, offLimits?: string[]): void {
  const nearest = nearestExisting(folder)
  if (!statSync(nearest).isDirectory()) throw new UserError('not-a-folder', `${nearest} is a file. Choose a folder.`)
  if (liesInOwnFolder(workspace, folder, offLimits))
    throw new UserError('inside-workspace', `${folder} lies inside the workspace's own folders. Choose another.`)
  if (nearest === folder && readdirSync(folder).length)
    throw new UserError('not-empty', `${folder} is not empty. Choose a new folder.`)
  accessSync(nearest, constants.W_OK)
}

export const checkMoveTarget = (workspace: string, folder: string): void => requireNewFolder(workspace, folder)

/** A copy is a workspace in its own right. Its database arrives last, so one that was cut short is never taken for whole. */
function copyWorkspace(store: Store, folder: string, others?: string[]): Copy {
  const made = mkdirSync(folder, { recursive: true })
  try {
    using partial = partialIn(store.folder, folder)
    const copy = copyInto(store, partial.path, others)
    const names = [...readdirSync(partial.path).filter((name) => name !== DATABASE), DATABASE]
    for (const name of names) renameSync(join(partial.path, name), join(folder, name))
    for (let each = folder; each !== dirname(made ?? folder); each = dirname(each)) flushFolder(each)
    flushFolder(dirname(made ?? folder))
    return copy
  } finally {
    if (made) removeIfEmpty(folder)
  }
}

/** Returns a sentence for each run that is not whole. */
export function backUpWorkspace(store: Store, folder: string): string[] {
  requireNewFolder(store.folder, folder, ['runs', 'owners', 'window'])
  return copyWorkspace(store, folder).damaged
}

/** Copies a workspace that nothing else has open, closes it, and only then removes what it copied. */
export function moveWorkspace(store: Store, folder: string, onCopied: () => void): string[] {
  const { files, damaged } = copyWorkspace(store, folder, sideFiles(store.folder))
  onCopied()
  store.db.close()
  for (const name of [...DATABASE_FILES, RESERVE, ...files]) rmSync(join(store.folder, name), { force: true })
  removeEmptyFolders(store.folder, files)
  for (const name of ['runs', 'owners']) removeIfEmpty(join(store.folder, name))
  return damaged
}

/** Leaving WAL mode needs the database to itself, which shows whether another process has it open. */
export function requireSoleUse(folder: string): void {
  if (!existsSync(join(folder, DATABASE))) return
  const db = new Database(join(folder, DATABASE), { timeout: 2000 })
  try {
    db.pragma('journal_mode = DELETE')
  } catch (error) {
    // A damaged database is in nobody's use.
    if ((error as { code?: string }).code === 'SQLITE_BUSY')
      throw new UserError('in-use', `${folder} is open in another window or terminal. Close that first.`)
  } finally {
    db.close()
  }
}
