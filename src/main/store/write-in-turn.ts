import { setTimeout as sleep } from 'node:timers/promises'
import Database from 'better-sqlite3'
import { BUSY_TIMEOUT_MS, type Store } from './database'

const RETRY_MS = 50

/**
 * SQLite waits for another process's write by blocking, which in the main process would freeze the window for a whole
 * import. This waits as long without blocking. `write` has to be safe to repeat.
 */
export async function writeInTurn<Result>({ db }: Store, write: () => Result): Promise<Result> {
  const deadline = performance.now() + BUSY_TIMEOUT_MS
  for (;;) {
    db.pragma('busy_timeout = 0')
    try {
      return write()
    } catch (error) {
      const isBusy = error instanceof Database.SqliteError && error.code.startsWith('SQLITE_BUSY')
      if (!isBusy || performance.now() > deadline) throw error
    } finally {
      db.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`)
    }
    await sleep(RETRY_MS)
  }
}
