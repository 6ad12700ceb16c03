import type { Store } from './database'
import { RunFiles } from './run-files'

/** Older formats lack some of these columns. */
interface RunRow {
  id: number
  name: string
  trained: number
  skill?: string | null
  walk?: string
  /** 1 for a run that was made in format 5 or later. */
  bans_win?: number
}

const SELECT = 'SELECT * FROM runs'

/** Only runs of the first formats lack a file of their fit. They also had no verdict on their skill, and could not walk forward. */
const hasFit = ({ bans_win: isRecent, skill, walk = 'null' }: RunRow): boolean =>
  Boolean(isRecent) || Boolean(skill) || walk !== 'null'

function expectedFiles({ db }: Store, run: RunRow): string[] {
  const finished = db.prepare<[number], number>('SELECT member FROM members WHERE run_id = ? AND best_epoch NOT NULL')
  const weights = finished
    .pluck()
    .all(run.id)
    .map((member) => `weights-${member}`)
  if (!run.trained) return weights
  return ['results', ...(hasFit(run) ? ['fit'] : []), ...weights]
}

/** A sentence for each run that has a file missing or cut short. It reads a database of any format. */
export function damagedRuns(store: Store): string[] {
  return store.db
    .prepare<[], RunRow>(SELECT)
    .all()
    .flatMap((run) => {
      const files = new RunFiles(store, run.id)
      const faults = expectedFiles(store, run).flatMap((name) => files.faultOf(name) ?? [])
      return faults.length ? [`The run "${run.name}" cannot be used: ${faults.join(', ')}.`] : []
    })
}

/** A fit may be worked out again only for a run that never had one: for any other, that would change its forecasts. */
export function requireNoLostFit(store: Store, runId: number): void {
  const run = store.db.prepare<[number], RunRow>(`${SELECT} WHERE id = ?`).get(runId)
  if (run && hasFit(run)) throw new RunFiles(store, runId).damage('fit')
}
