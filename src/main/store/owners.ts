import { randomUUID } from 'node:crypto'
import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import type { Store } from './database'

/**
 * A process that runs jobs holds a lock on a file of its own. The system lets go of that when the process ends, however
 * it ends; a process id would not do, since another program may be given it.
 */
const lockPath = ({ folder }: Store, owner: string): string => join(folder, 'owners', owner)

function lock(store: Store, owner: string): Database.Database {
  mkdirSync(join(store.folder, 'owners'), { recursive: true })
  const file = new Database(lockPath(store, owner), { timeout: 0 })
  try {
    return file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  } catch (error) {
    file.close()
    throw error
  }
}

/** Returns the name under which this process owns jobs from now until it ends. */
export function becomeOwner(store: Store): string {
  const owner = randomUUID()
  const held = lock(store, owner)
  process.once('exit', () => {
    held.close()
    rmSync(lockPath(store, owner), { force: true })
  })
  return owner
}

export function isAlive(store: Store, owner: string): boolean {
  try {
    lock(store, owner).close()
  } catch (error) {
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return true
    throw error
  }
  rmSync(lockPath(store, owner), { force: true })
  return false
}
