import type { Experiment, ExperimentFile } from '@contract/experiments'
import type { Cell, CellResult } from '../experiments/cell'
import type { Store } from './database'

/** An experiment's cells, pinned to the data as they were when it was last started. */
export interface Plan {
  file: ExperimentFile
  cells: Cell[]
  /** What was left out, and why. */
  notes: string[]
}

export function savePlan({ db }: Store, plan: Plan): void {
  db.prepare('INSERT INTO experiments (name, plan) VALUES (?, ?) ON CONFLICT DO UPDATE SET plan = excluded.plan').run(
    plan.file.name,
    JSON.stringify(plan)
  )
}

export function findPlan({ db }: Store, name: string): Plan | undefined {
  const plan = db.prepare<[string], string>('SELECT plan FROM experiments WHERE name = ?').pluck().get(name)
  return plan === undefined ? undefined : (JSON.parse(plan) as Plan)
}

export function listExperiments({ db }: Store): Experiment[] {
  const query = db.prepare<[], Experiment>(`
    SELECT name, plan ->> '$.file.title' AS title, json_array_length(plan, '$.cells') AS cells,
      (SELECT count(*) FROM json_each(plan, '$.cells') AS cell WHERE cell.value ->> 'key' IN (SELECT key FROM cell_results)) AS done
    FROM experiments ORDER BY id DESC`)
  return query.all()
}

/** With the results that no other experiment has. */
export function deleteExperimentRows({ db }: Store, name: string): void {
  const keys = "SELECT cell.value ->> 'key' FROM experiments, json_each(plan, '$.cells') AS cell"
  db.prepare(
    `DELETE FROM cell_results WHERE key IN (${keys} WHERE name = @name EXCEPT ${keys} WHERE name != @name)`
  ).run({ name })
  db.prepare('DELETE FROM experiments WHERE name = ?').run(name)
}

/** Experiments share a result if they ask for the very same thing. */
export function saveResult({ db }: Store, result: CellResult): boolean {
  return (
    db.prepare('INSERT OR IGNORE INTO cell_results VALUES (?, ?)').run(result.key, JSON.stringify(result)).changes > 0
  )
}

export function findResult({ db }: Store, key: string): CellResult | undefined {
  const result = db.prepare<[string], string>('SELECT result FROM cell_results WHERE key = ?').pluck().get(key)
  return result === undefined ? undefined : (JSON.parse(result) as CellResult)
}
