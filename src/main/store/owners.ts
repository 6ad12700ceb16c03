import { randomUUID } from 'node:crypto'
import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'

export const ownerFile = (workspace: string, name: string): string => join(workspace, 'owners', name)

/**
 * A process that has work under way holds a lock on a file. The system lets go of that when the process ends, however
 * it ends; a process id would not do, since another program may be given it.
 */
export function lock(workspace: string, name: string, waitMs = 0): Disposable {
  mkdirSync(join(workspace, 'owners'), { recursive: true })
  const file = new Database(ownerFile(workspace, name), { timeout: waitMs })
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  } catch (error) {
    file.close()
    throw error
  }
  return {
    [Symbol.dispose]() {
      file.close()
      rmSync(ownerFile(workspace, name), { force: true })
    }
  }
}

/** Returns the name under which this process owns jobs from now until it ends. */
export function becomeOwner(workspace: string): string {
  const owner = randomUUID()
  const held = lock(workspace, owner)
  process.once('exit', () => held[Symbol.dispose]())
  return owner
}

/** The lock file of an owner that is gone is removed. */
export function isAlive(workspace: string, owner: string): boolean {
  try {
    lock(workspace, owner)[Symbol.dispose]()
    return false
  } catch (error) {
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return true
    throw error
  }
}
