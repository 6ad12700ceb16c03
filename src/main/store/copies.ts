import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import Database from 'better-sqlite3'
import { attempt } from 'es-toolkit'
import { UserError } from '@contract/errors'
import { DATABASE, snapshot, type Store } from './database'
import { MIGRATIONS } from './migrations'

/** The folders that belong to a workspace. Models can be downloaded again, so a backup leaves them out. */
const [RUNS, OTHERS] = ['runs', ['models', 'backups']]

function copyFolder(from: string, to: string, name: string): void {
  if (existsSync(join(from, name))) cpSync(join(from, name), join(to, name), { recursive: true })
}

/** A copy is a workspace in its own right. Its database arrives last, so one that was cut short is never taken for whole. */
export function copyWorkspace(store: Store, folder: string, folders = [RUNS]): void {
  if (existsSync(folder) && readdirSync(folder).length)
    throw new UserError('not-empty', `${folder} is not empty. Choose a new folder.`)
  if (folders.some((name) => !relative(join(store.folder, name), resolve(folder)).startsWith('..')))
    throw new UserError('inside-workspace', `${folder} lies inside what is to be copied. Choose another folder.`)
  mkdirSync(folder, { recursive: true })
  try {
    const partial = join(folder, `${DATABASE}.partial`)
    // The database goes first, so every run that it calls finished has its files by the time that they are copied.
    snapshot(store, partial)
    for (const name of folders) copyFolder(store.folder, folder, name)
    renameSync(partial, join(folder, DATABASE))
  } catch (error) {
    for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true, force: true })
    throw error
  }
}

function faultOf(backup: Database.Database, folder: string): string | undefined {
  const format = backup.pragma('user_version', { simple: true }) as number
  if (format > MIGRATIONS.length) return 'was written by a newer CausalStock'
  if (!format || backup.pragma('quick_check', { simple: true }) !== 'ok') return 'is damaged'
  const runs = backup.prepare<[], { id: number; name: string }>('SELECT id, name FROM runs WHERE trained').all()
  const lost = runs.find(({ id }) => !existsSync(join(folder, RUNS, String(id), 'results.safetensors')))
  return lost && `lacks the files of the run "${lost.name}"`
}

function openBackup(folder: string): Database.Database {
  if (!existsSync(join(folder, DATABASE)))
    throw new UserError('no-backup', `${folder} holds no backup: it has no ${DATABASE}.`)
  const backup = new Database(join(folder, DATABASE), { readonly: true })
  const [unreadable, fault] = attempt(() => faultOf(backup, folder))
  if (!unreadable && !fault) return backup
  backup.close()
  throw new UserError('bad-backup', `The backup in ${folder} ${fault ?? 'is damaged'}. Nothing was changed.`)
}

/**
 * Puts a backup in the place of a closed workspace, and returns the folder where what was there is kept. It never
 * opens that, so it also serves when the database is damaged.
 */
export function restoreWorkspace(folder: string, backupFolder: string): string {
  if (resolve(backupFolder) === resolve(folder))
    throw new UserError('no-backup', `${folder} is the workspace itself. Choose a backup.`)
  const stamp = new Date().toISOString().replaceAll(':', '-')
  const [staged, replaced] = [`restoring-${stamp}`, `replaced-${stamp}`].map((name) => join(folder, 'backups', name))
  const db = openBackup(backupFolder)
  try {
    copyWorkspace({ db, folder: backupFolder }, staged)
  } finally {
    db.close()
  }
  mkdirSync(replaced)
  const parts = [DATABASE, `${DATABASE}-wal`, `${DATABASE}-shm`, RUNS]
  const move = (from: string, to: string) => (name: string) =>
    existsSync(join(from, name)) && renameSync(join(from, name), join(to, name))
  parts.forEach(move(folder, replaced))
  parts.toReversed().forEach(move(staged, folder))
  rmSync(staged, { recursive: true })
  return replaced
}

/** Copies a workspace that nothing else has open, closes it, and only then removes it. Other files in its folder stay. */
export function moveWorkspace(store: Store, folder: string, onCopied: () => void): void {
  copyWorkspace(store, folder, [RUNS, ...OTHERS])
  onCopied()
  store.db.close()
  for (const name of [DATABASE, RUNS, ...OTHERS, 'owners'])
    rmSync(join(store.folder, name), { recursive: true, force: true })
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
