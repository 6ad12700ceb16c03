import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { attempt } from 'es-toolkit'
import { UserError } from '@contract/errors'
import { copyInto, requireSoleUse } from './copies'
import { BUSY_TIMEOUT_MS, formatOf, now, type Store } from './database'
import { flushFolder, flushFolders, moveFile, removeEmptyFolders } from './disk'
import { DATABASE, entriesOf, formatCopy, keptFormats, realLocation, storedFiles } from './layout'
import { MIGRATIONS } from './migrations'
import { lock } from './owners'
import { partialIn } from './partials'
import { damagedRuns } from './run-check'

// A restore copies the backup into the workspace as a partial folder, and then renames that folder to say how far it is:
//   restore-STAMP.staged    the copy is complete, and the present files are on their way to replaced-STAMP
//   restore-STAMP.cleared   they are all there, and the copy's files are on their way in
// Killed before the first, it has changed nothing. After it, the next process to come finishes it.

const UNFINISHED = /^restore-(\d{4}-\d\d-\d\dT[\d.-]+Z)\.(staged|cleared)$/

export interface Restored {
  /** The folder that keeps what was there before, itself a backup. */
  replaced: string
  /** A sentence for each run that is not whole. */
  damaged: string[]
}

function faultOf(backup: Database.Database): string | undefined {
  if (formatOf(backup) > MIGRATIONS.length) return 'was written by a newer CausalStock'
  if (!formatOf(backup) || backup.pragma('quick_check', { simple: true }) !== 'ok') return 'is damaged'
}

/** `folder` holds the files of its runs. */
function openChecked(database: string, folder: string, title: string): Store & Disposable {
  const db = new Database(database, { readonly: true })
  const [unreadable, fault] = attempt(() => faultOf(db))
  if (!unreadable && !fault) return { db, folder, [Symbol.dispose]: () => db.close() }
  db.close()
  throw new UserError('bad-backup', `${title} ${fault ?? 'is damaged'}. Nothing was changed.`)
}

function openBackup(workspace: string, folder: string): Store & Disposable {
  if (!existsSync(join(folder, DATABASE)))
    throw new UserError('no-backup', `${folder} holds no backup: it has no ${DATABASE}.`)
  if (realLocation(folder) === realLocation(workspace))
    throw new UserError('no-backup', `${folder} is the workspace itself. Choose a backup.`)
  return openChecked(join(folder, DATABASE), folder, `The backup in ${folder}`)
}

function openFormatCopy(workspace: string, format: number): Store & Disposable {
  const kept = keptFormats(workspace)
  if (kept.includes(format))
    return openChecked(join(workspace, formatCopy(format)), workspace, `The copy of format ${format}`)
  const remedy = kept.length ? `It has: ${kept.join(', ')}.` : 'Restore a backup with the older CausalStock instead.'
  throw new UserError('no-older-format', `The workspace has no copy of format ${format}. ${remedy}`)
}

function moveStoredFiles(from: string, to: string): string[] {
  const names = storedFiles(from)
  for (const name of names) moveFile(join(from, name), join(to, name))
  for (const folder of [to, from]) flushFolders(folder, names)
  return names
}

/** Takes a restore from wherever it is to its end, and returns the folder of what it replaced. */
function swap(workspace: string, stamp: string): string {
  const backups = join(workspace, 'backups')
  const staged = join(backups, `restore-${stamp}.staged`)
  const cleared = join(backups, `restore-${stamp}.cleared`)
  const replaced = join(backups, `replaced-${stamp}`)
  // The process that began it may still be at work.
  using turn = new DisposableStack()
  turn.use(lock(workspace, `restore-${stamp}`, BUSY_TIMEOUT_MS))
  if (existsSync(staged)) {
    mkdirSync(replaced, { recursive: true })
    removeEmptyFolders(workspace, moveStoredFiles(workspace, replaced))
    renameSync(staged, cleared)
    flushFolder(backups)
  }
  moveStoredFiles(cleared, workspace)
  rmSync(cleared, { recursive: true, force: true })
  return replaced
}

const unfinishedStamp = (workspace: string): string | undefined =>
  entriesOf(workspace, 'backups', UNFINISHED)
    .map((name) => UNFINISHED.exec(basename(name))?.[1])
    .at(0)

export const holdsWorkspace = (folder: string): boolean =>
  existsSync(join(folder, DATABASE)) || unfinishedStamp(folder) !== undefined

/** If a restore was cut short, finishes it and returns the folder of what it replaced. */
export function finishRestore(workspace: string): string | undefined {
  const stamp = unfinishedStamp(workspace)
  return stamp && swap(workspace, stamp)
}

/**
 * The present database is never read, so this also serves when it is damaged. The copies of older `formats` come along
 * with the source, and the present ones leave, since each fits only its own workspace's runs.
 */
function replaceWith(source: Store, workspace: string, formats: number[]): Restored {
  requireSoleUse(workspace)
  const backups = join(workspace, 'backups')
  using partial = partialIn(workspace, backups)
  const { files, damaged } = copyInto(source, partial.path, formats.map(formatCopy))
  // What could stop it half way has to stop it now: a process that came meanwhile, or a folder that cannot be made.
  requireSoleUse(workspace)
  for (const name of files) mkdirSync(dirname(join(workspace, name)), { recursive: true })
  source.db.close()
  const stamp = now().replaceAll(':', '-')
  renameSync(partial.path, join(backups, `restore-${stamp}.staged`))
  flushFolder(backups)
  return { replaced: swap(workspace, stamp), damaged }
}

/** Throws unless the backup can be restored, and returns a sentence for each of its runs that is not whole. */
export function checkBackup(workspace: string, folder: string): string[] {
  using backup = openBackup(workspace, folder)
  return damagedRuns(backup)
}

export function checkFormatCopy(workspace: string, format: number): string[] {
  using copy = openFormatCopy(workspace, format)
  return damagedRuns(copy)
}

/** The workspace has to be closed. */
export function restoreWorkspace(workspace: string, folder: string): Restored {
  using backup = openBackup(workspace, folder)
  return replaceWith(backup, workspace, keptFormats(folder))
}

/** Puts back the database as it was before it left that format, with its runs. Nothing may open it afterwards. */
export function downgradeWorkspace(workspace: string, format: number): Restored {
  using copy = openFormatCopy(workspace, format)
  const stillOlder = keptFormats(workspace).filter((each) => each < format)
  return replaceWith(copy, workspace, stillOlder)
}
