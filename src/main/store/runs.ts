import { omit } from 'es-toolkit'
import { z } from 'zod'
import { epoch as epochSchema, run as runSchema, type Epoch, type PriceRules, type Run } from '@contract/runs'
import { now, type Store } from './database'
import { parseStored } from './stored-json'

/** A run with the keys of all that it saw. */
export interface StoredRun extends Run {
  jobId: number | null
  datasetId: number
  scorerId: number | null
  scoreRevision: number
  priorVersionId: number | null
  parentId: number | null
  priceRules: PriceRules
  /** The verdict on its test days, to be shown beside its forecasts. */
  skill: string | null
}

export type NewRun = Pick<
  StoredRun,
  | 'name'
  | 'datasetId'
  | 'dataVersion'
  | 'stocks'
  | 'walk'
  | 'scorerId'
  | 'scoreRevision'
  | 'priorVersionId'
  | 'parentId'
  | 'priceRules'
  | 'preset'
  | 'settings'
  | 'seed'
  | 'engine'
  | 'split'
  | 'warnings'
>

type RunRow = Omit<StoredRun, 'settings' | 'split' | 'warnings' | 'stocks' | 'walk' | 'simulated' | 'prior'> &
  Record<'settings' | 'split' | 'warnings' | 'stocks' | 'walk', string> & {
    simulated: number
    priorName: string | null
    priorVersion: number
  }

const SELECT = `
  SELECT runs.id, runs.name, runs.created_at AS createdAt, job_id AS jobId, runs.dataset_id AS datasetId,
    datasets.name AS dataset, simulated, data_version AS dataVersion, scorer_id AS scorerId, scorers.facts ->> 'label' AS scorer,
    score_revision AS scoreRevision, prior_version_id AS priorVersionId, prior_versions.name AS priorName,
    prior_versions.version AS priorVersion, parent_id AS parentId,
    (SELECT name FROM runs AS parents WHERE parents.id = runs.parent_id) AS parent,
    preset, settings, seed, engine, split, warnings, stocks, walk, skill, note, price_rules AS priceRules, median_step_ms AS medianStepMs,
    training_seconds AS trainingSeconds,
    CASE WHEN trained THEN 'trained' WHEN jobs.status IN ('queued', 'running') THEN 'training' ELSE 'interrupted' END AS status
  FROM runs JOIN datasets ON datasets.id = runs.dataset_id
  LEFT JOIN jobs ON jobs.id = job_id
  LEFT JOIN scorers ON scorers.id = scorer_id
  LEFT JOIN prior_versions ON prior_versions.id = prior_version_id`

/** A setting that this version no longer has is dropped. */
const storedSettings = runSchema.shape.settings.strip()

function toRun({ simulated, priorName, priorVersion, ...row }: RunRow): StoredRun {
  const { shape } = runSchema
  const of = `of the run "${row.name}"`
  return {
    ...omit(row, ['settings', 'stocks', 'walk', 'split', 'warnings']),
    simulated: Boolean(simulated),
    prior: priorName === null ? null : { name: priorName, version: priorVersion },
    settings: parseStored(storedSettings, row.settings, `the settings ${of}`),
    stocks: parseStored(shape.stocks, row.stocks, `the stocks ${of}`),
    walk: parseStored(shape.walk, row.walk, `the walk ${of}`),
    split: parseStored(shape.split, row.split, `the split ${of}`),
    warnings: parseStored(shape.warnings, row.warnings, `the warnings ${of}`)
  }
}

export function listRuns({ db }: Store): StoredRun[] {
  return db.prepare<[], RunRow>(`${SELECT} ORDER BY runs.id DESC`).all().map(toRun)
}

export function findRun({ db }: Store, name: string): StoredRun | undefined {
  const row = db.prepare<[string], RunRow>(`${SELECT} WHERE runs.name = ?`).get(name)
  return row && toRun(row)
}

export function insertRun({ db }: Store, run: NewRun): number {
  const insert = db.prepare(`
    INSERT INTO runs (name, created_at, dataset_id, data_version, scorer_id, score_revision, prior_version_id,
      parent_id, preset, settings, seed, engine, split, warnings, stocks, walk, price_rules)
    VALUES (@name, @now, @datasetId, @dataVersion, @scorerId, @scoreRevision, @priorVersionId,
      @parentId, @preset, @settings, @seed, @engine, @split, @warnings, @stocks, @walk, @priceRules)`)
  const row = {
    ...run,
    now: now(),
    settings: JSON.stringify(run.settings),
    stocks: JSON.stringify(run.stocks),
    walk: JSON.stringify(run.walk),
    split: JSON.stringify(run.split),
    warnings: JSON.stringify(run.warnings)
  }
  const id = Number(insert.run(row).lastInsertRowid)
  const insertMember = db.prepare('INSERT INTO members (run_id, member) VALUES (?, ?)')
  for (let member = 0; member < run.settings.seeds; member++) insertMember.run(id, member)
  return id
}

export function assignJob({ db }: Store, runId: number, jobId: number): void {
  db.prepare('UPDATE runs SET job_id = ? WHERE id = ?').run(jobId, runId)
}

export function setEngine({ db }: Store, runId: number, engine: string, notes: string[]): void {
  const stored = db.prepare('SELECT warnings FROM runs WHERE id = ?').pluck().get(runId) as string
  const warnings = parseStored(runSchema.shape.warnings, stored, "a run's warnings")
  db.prepare('UPDATE runs SET engine = ?, warnings = ? WHERE id = ?').run(
    engine,
    JSON.stringify([...new Set([...warnings, ...notes])]),
    runId
  )
}

export function markTrained(
  { db }: Store,
  runId: number,
  medianStepMs: number | null,
  seconds: number,
  skill: string | null
): void {
  db.prepare('UPDATE runs SET trained = 1, median_step_ms = ?, training_seconds = ?, skill = ? WHERE id = ?').run(
    medianStepMs,
    seconds,
    skill,
    runId
  )
}

/** Whether it is a run of the first formats whose fit has yet to be worked out. */
export function awaitsFit({ db }: Store, runId: number): boolean {
  return db.prepare('SELECT awaits_fit FROM runs WHERE id = ?').pluck().get(runId) === 1
}

export function markFitted({ db }: Store, runId: number): void {
  db.prepare('UPDATE runs SET awaits_fit = 0 WHERE id = ?').run(runId)
}

export function updateRun({ db }: Store, runId: number, name: string, note: string): void {
  db.prepare('UPDATE runs SET name = ?, note = ? WHERE id = ?').run(name, note, runId)
}

export function deleteRunRow({ db }: Store, runId: number): void {
  db.prepare('DELETE FROM runs WHERE id = ?').run(runId)
}

export interface Member {
  member: number
  /** Null until the member has finished. */
  bestEpoch: number | null
}

export function listMembers({ db }: Store, runId: number): Member[] {
  const query = db.prepare<[number], Member>(
    'SELECT member, best_epoch AS bestEpoch FROM members WHERE run_id = ? ORDER BY member'
  )
  return query.all(runId)
}

export function finishMember({ db }: Store, runId: number, member: number, bestEpoch: number): void {
  db.prepare('UPDATE members SET best_epoch = ? WHERE run_id = ? AND member = ?').run(bestEpoch, runId, member)
}

/** A resumed member repeats the epochs since its checkpoint, with the same figures. */
export function saveEpoch({ db }: Store, runId: number, epoch: Epoch): void {
  db.prepare('INSERT OR REPLACE INTO epochs VALUES (?, ?, ?, ?)').run(
    runId,
    epoch.member,
    epoch.epoch,
    JSON.stringify(epoch)
  )
}

/** JSON writes a figure that is not a number as null. */
const figure = z
  .number()
  .nullable()
  .transform((value) => value ?? NaN)
const storedEpoch = epochSchema.extend({
  trainLoss: figure,
  validLoss: figure,
  validAccuracy: figure,
  expectedEdges: figure
})

export function listEpochs({ db }: Store, runId: number): Epoch[] {
  const query = db.prepare<[number], string>('SELECT figures FROM epochs WHERE run_id = ? ORDER BY member, epoch')
  return query
    .pluck()
    .all(runId)
    .map((figures) => parseStored(storedEpoch, figures, "a run's epochs"))
}
