import { readFileSync } from 'node:fs'
import { attempt, compact } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { Experiment, ExperimentRequest, ExperimentResults } from '@contract/experiments'
import { isActive, type Job } from '@contract/jobs'
import { cellResult } from '../../experiments/cell'
import { summarise } from '../../experiments/summary'
import type { Workspace } from '../../jobs/queue'
import { runInWorker } from '../../jobs/worker-process'
import { transaction, type Store } from '../../store/database'
import {
  deleteExperimentRows,
  deletePlan,
  findPlan,
  findResult,
  insertPlan,
  listExperiments,
  renameExperiment,
  saveResult,
  startsOf,
  type ExperimentPlan
} from '../../store/experiments'
import type { Showing } from '../results/showing'

export function requirePlan(store: Store, name: string): ExperimentPlan {
  const plan = findPlan(store, name)
  if (plan) return plan
  const known = listExperiments(store).map((each) => each.name)
  throw new UserError(
    'no-such-experiment',
    `No experiment named "${name}" has been started. The workspace has: ${known.join(', ') || 'none'}.`
  )
}

export const planOf = ({ folder }: Store, input: ExperimentRequest): Promise<ExperimentPlan> =>
  runInWorker({ task: 'plan', input, workspace: folder })

function requireIdle({ jobs }: Workspace, name: string): void {
  if (jobs.list().some((job) => job.kind === 'experiment' && job.subject === name && isActive(job)))
    throw new UserError('busy', `The experiment "${name}" is running. Wait for it, or cancel it first.`)
}

const cellsIn = ({ cells }: ExperimentPlan): string =>
  JSON.stringify(cells.map(({ key, dataset, model }) => [key, dataset, model]))

function earlierName(store: Store, name: string): string {
  let number = 1
  while (findPlan(store, `${name} (earlier ${number})`)) number++
  return `${name} (earlier ${number})`
}

/**
 * The file's name goes to its latest start, so that `show` prints what `run` just did. A start on other data or
 * settings is kept under another name, and one with the very same cells is this one.
 */
function savePlan(workspace: Workspace, plan: ExperimentPlan): void {
  const { name } = plan.file
  const same = startsOf(workspace, name).find((each) => cellsIn(requirePlan(workspace, each)) === cellsIn(plan))
  // A job finds its plan by name, so that must not change under it.
  if (same !== name) for (const each of compact([name, same])) requireIdle(workspace, each)
  if (same) deletePlan(workspace, same)
  if (findPlan(workspace, name)) renameExperiment(workspace, name, earlierName(workspace, name))
  insertPlan(workspace, plan)
}

/** Runs the cells that have no result yet, so cancelling only pauses it. */
export function resumeExperiment(workspace: Workspace, name: string): Job {
  requirePlan(workspace, name)
  requireIdle(workspace, name)
  return workspace.jobs.submit('experiment', name, { name })
}

export async function startExperiment(workspace: Workspace, request: ExperimentRequest): Promise<Job> {
  const plan = await planOf(workspace, request)
  transaction(workspace, () => savePlan(workspace, plan))
  return resumeExperiment(workspace, plan.file.name)
}

/** Takes in cells that were run elsewhere, and returns how many were new. */
export function mergeResults(workspace: Workspace, plan: ExperimentPlan, files: string[]): number {
  const keys = new Set(plan.cells.map(({ key }) => key))
  const results = files.map((file) => {
    const [, result] = attempt(() => cellResult.parse(JSON.parse(readFileSync(file, 'utf8'))))
    if (!result) throw new UserError('bad-result', `${file} is not the result of a cell. Run that cell again.`)
    if (keys.has(result.key)) return result
    throw new UserError(
      'other-result',
      `${file} is from other data, scores, settings or another version of CausalStock than ${plan.file.name} has here.`
    )
  })
  return transaction(workspace, () => {
    savePlan(workspace, plan)
    return results.filter((result) => saveResult(workspace, result)).length
  })
}

export function experimentResults(store: Store, name: string): Showing<ExperimentResults> {
  const { file, cells, notes } = requirePlan(store, name)
  const { shownCells, machines, ...summary } = summarise(file, cells, (key) => findResult(store, key))
  const looks = shownCells.map(({ key, source, split }) => ({
    datasetId: source.id,
    model: key,
    portfolio: '',
    test: split.test
  }))
  const listed = listExperiments(store).find((each) => each.name === name) as Experiment
  const value = {
    ...listed,
    ...summary,
    figures: file.figures,
    notes: [...notes, ...machines.map((machine) => `Run on ${machine}.`)]
  }
  return { value, looks }
}

export function deleteExperiment(workspace: Workspace, name: string): void {
  requirePlan(workspace, name)
  requireIdle(workspace, name)
  transaction(workspace, () => deleteExperimentRows(workspace, name))
}
