import { z } from 'zod'
import { experimentFile, type Experiment } from '@contract/experiments'
import { cell, cellResult, type CellResult } from '../experiments/cell'
import type { Store } from './database'
import { parseStored } from './stored-json'

/** An experiment's cells, pinned to the data as they were when it was started. */
const experimentPlan = z.object({
  /** A narrowed file's name is made of several, and so may be longer than one. */
  file: experimentFile.extend({ name: z.string() }),
  cells: z.array(cell),
  /** What was left out, and why. */
  notes: z.array(z.string())
})
export type ExperimentPlan = z.infer<typeof experimentPlan>

/** JSON writes a figure that is not a number as null. */
const storedFigure = z.number().or(z.null().transform(() => NaN))
const storedResult = cellResult.extend({
  validLogLoss: storedFigure,
  curve: z.array(z.object({ validLoss: storedFigure, validAccuracy: storedFigure }))
})

/** Under its file's name, which must be free, and as the newest. */
export function insertPlan({ db }: Store, plan: ExperimentPlan): void {
  db.prepare('INSERT INTO experiments (name, plan) VALUES (?, ?)').run(plan.file.name, JSON.stringify(plan))
}

/** Its results stay. */
export function deletePlan({ db }: Store, name: string): void {
  db.prepare('DELETE FROM experiments WHERE name = ?').run(name)
}

export function renameExperiment({ db }: Store, name: string, newName: string): void {
  db.prepare('UPDATE experiments SET name = ? WHERE name = ?').run(newName, name)
}

/** The names of every start of a file. */
export function startsOf({ db }: Store, fileName: string): string[] {
  return db
    .prepare<[string], string>("SELECT name FROM experiments WHERE plan ->> '$.file.name' = ?")
    .pluck()
    .all(fileName)
}

export function findPlan({ db }: Store, name: string): ExperimentPlan | undefined {
  const plan = db.prepare<[string], string>('SELECT plan FROM experiments WHERE name = ?').pluck().get(name)
  return plan === undefined ? undefined : parseStored(experimentPlan, plan, `the experiment "${name}"`)
}

export function listExperiments({ db }: Store): Experiment[] {
  const query = db.prepare<[], Omit<Experiment, 'sources'> & { sources: string }>(`
    SELECT name, plan ->> '$.file.title' AS title, json_array_length(plan, '$.cells') AS cells,
      (SELECT count(*) FROM json_each(plan, '$.cells') AS cell WHERE cell.value ->> 'key' IN (SELECT key FROM cell_results)) AS done,
      (SELECT json_group_array(DISTINCT json_object('dataset', cell.value ->> 'dataset', 'version', cell.value ->> '$.source.version',
        'stocks', cell.value -> '$.source.stocks')) FROM json_each(plan, '$.cells') AS cell) AS sources
    FROM experiments ORDER BY id DESC`)
  return query.all().map((row) => ({ ...row, sources: JSON.parse(row.sources) as Experiment['sources'] }))
}

/** With the results that no other experiment has. */
export function deleteExperimentRows(store: Store, name: string): void {
  const keys = "SELECT cell.value ->> 'key' FROM experiments, json_each(plan, '$.cells') AS cell"
  store.db
    .prepare(`DELETE FROM cell_results WHERE key IN (${keys} WHERE name = @name EXCEPT ${keys} WHERE name != @name)`)
    .run({ name })
  deletePlan(store, name)
}

/** Experiments share a result if they ask for the very same thing. */
export function saveResult({ db }: Store, result: CellResult): boolean {
  return (
    db.prepare('INSERT OR IGNORE INTO cell_results VALUES (?, ?)').run(result.key, JSON.stringify(result)).changes > 0
  )
}

export function findResult({ db }: Store, key: string): CellResult | undefined {
  const result = db.prepare<[string], string>('SELECT result FROM cell_results WHERE key = ?').pluck().get(key)
  return result === undefined ? undefined : parseStored(storedResult, result, "an experiment's cell")
}
