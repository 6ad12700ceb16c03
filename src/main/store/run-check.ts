import type { Store } from './database'
import { RunFiles } from './run-files'

/** Older formats lack some of these columns. */
interface RunRow {
  id: number
  name: string
  trained: number
  skill?: string | null
  walk?: string
  awaits_fit?: number
}

const SELECT = 'SELECT * FROM runs'

/** For a backup that has not been migrated, by the rule that the migration to format 5 would apply. */
const hasFit = ({ awaits_fit: awaitsFit, skill, walk = 'null' }: RunRow): boolean =>
  awaitsFit === undefined ? Boolean(skill) || walk !== 'null' : !awaitsFit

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

/** The first of a run's files that is missing or cut short. */
export function lostFileOf(store: Store, runId: number): string | undefined {
  const run = store.db.prepare<[number], RunRow>(`${SELECT} WHERE id = ?`).get(runId)
  return run && expectedFiles(store, run).find((name) => new RunFiles(store, runId).faultOf(name))
}

/** The names of the runs whose fit can be worked out now. A damaged one waits until its files are put back. */
export function runsToConvert(store: Store): string[] {
  return store.db
    .prepare<[], RunRow>(`${SELECT} WHERE awaits_fit`)
    .all()
    .filter(({ id }) => !lostFileOf(store, id))
    .map(({ name }) => name)
}
