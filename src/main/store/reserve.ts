import { randomBytes } from 'node:crypto'
import { rmSync, statfsSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from 'es-toolkit'
import { isDiskFull } from '@contract/errors'
import { RESERVE } from './layout'

// SQLite needs room even to open a database or delete from it. A file holds some back for the day that the disk fills.

const RESERVE_BYTES = 8 * 2 ** 20
const PORTION_BYTES = 2 ** 19

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0

/** Only when there is room to spare, so that it never takes what another process has just been given. */
export function fillReserve(workspace: string): void {
  const path = join(workspace, RESERVE)
  if (sizeOf(path) === RESERVE_BYTES) return
  attempt(() => {
    const { bavail, bsize } = statfsSync(workspace)
    // A disk that compresses would give zeros no room.
    if (bavail * bsize > 2 * RESERVE_BYTES) writeFileSync(path, randomBytes(RESERVE_BYTES))
  })
}

/** Lends all of it to work that needs room only while it lasts. */
export function lendingReserve(workspace: string, work: () => void): void {
  const path = join(workspace, RESERVE)
  const bytes = sizeOf(path)
  rmSync(path, { force: true })
  try {
    work()
  } finally {
    attempt(() => writeFileSync(path, randomBytes(bytes)))
  }
}

/** For a change that the user needs in order to free space. It is tried again with more of the reserve until it fits. */
export function withReserve<Result>(workspace: string, change: () => Result): Result {
  const path = join(workspace, RESERVE)
  for (;;) {
    try {
      return change()
    } catch (error) {
      if (!isDiskFull(error) || !sizeOf(path)) throw error
      truncateSync(path, Math.max(0, sizeOf(path) - PORTION_BYTES))
    }
  }
}
