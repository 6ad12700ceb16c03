import { UserError } from '@contract/errors'
import type { Job } from '@contract/jobs'
import type { RetrainRequest, TrainRequest } from '@contract/runs'
import { settings as settingsSchema } from '@contract/settings'
import { BENCHMARKS } from '../market/benchmarks'
import { tradingDays } from '../market/market'
import { splitDays } from '../market/split'
import { PRESETS } from '../model/presets'
import { transaction, type Store } from '../store/database'
import { leadingScores } from '../store/news'
import { RunFiles } from '../store/run-files'
import { assignJob, deleteRunRow, findRun, insertRun, listRuns, type NewRun, type StoredRun } from '../store/runs'
import { planMembers } from '../training/members'
import { marketData, requireDataset } from './market-data'
import { requirePrior } from './priors'
import type { Workspace } from './workspace'

/** Trained weights need only settle to the edited prior. */
const RETRAINING = { epochs: 8, patience: 4, priorRampEpochs: 0 }

export function requireRun(store: Store, name: string): StoredRun {
  const run = findRun(store, name)
  if (run) return run
  const known = listRuns(store).map((each) => each.name)
  const remedy = known.length ? `The workspace has: ${known.join(', ')}.` : 'Train one first.'
  throw new UserError('no-such-run', `There is no run named "${name}". ${remedy}`)
}

export function requireTrainedRun(store: Store, name: string): StoredRun {
  const run = requireRun(store, name)
  if (run.status === 'trained') return run
  const state =
    run.status === 'training' ? 'is still training. Wait for it to finish.' : 'was interrupted. Resume it first.'
  throw new UserError('not-trained', `The run "${name}" ${state}`)
}

/** Pins down all that the run will see, so that later imports and edits cannot change it. */
function planRun(store: Store, request: TrainRequest): NewRun {
  const dataset = requireDataset(store, request.dataset)
  const benchmark = dataset.benchmark ? BENCHMARKS[dataset.benchmark] : undefined
  const { validFrom, testFrom, preset, seed, prior } = request
  const dates = validFrom || testFrom ? { validFrom, testFrom } : (benchmark?.dates ?? {})
  const split = splitDays(tradingDays(marketData(store, dataset).series), dates)

  const features = preset === 'paper' && benchmark && { priceFeatures: benchmark.paperFeatures }
  // News that begins only after training would pass through an encoder that never learned.
  const { scorerId, revision } = leadingScores(store, dataset, Date.parse(split.train.to))
  return {
    name: request.run,
    datasetId: dataset.id,
    dataVersion: dataset.version,
    scorerId,
    scoreRevision: revision,
    priorVersionId: prior === undefined ? null : requirePrior(store, { dataset: dataset.name, prior }).id,
    parentId: null,
    preset,
    settings: settingsSchema.parse({ ...PRESETS[preset], ...features, ...request.settings }),
    seed,
    engine: 'cpu',
    split
  }
}

function discard(store: Store, runId: number): void {
  deleteRunRow(store, runId)
  new RunFiles(store, runId).removeAll()
}

function submitTraining(workspace: Workspace, runId: number, name: string, undo?: () => void): Job {
  const job = workspace.jobs.submit('train', name, { run: name }, undo)
  assignJob(workspace, runId, job.id)
  return job
}

function startRun(workspace: Workspace, run: NewRun): Job {
  return transaction(workspace, () => {
    const taken = findRun(workspace, run.name)
    if (taken) {
      const remedy = taken.status === 'interrupted' ? 'Resume it, delete it' : 'Delete it'
      throw new UserError('name-taken', `There is already a run named "${run.name}". ${remedy} or choose another name.`)
    }
    const id = insertRun(workspace, run, planMembers(run.settings))
    return submitTraining(workspace, id, run.name, () => discard(workspace, id))
  })
}

export const startTraining = (workspace: Workspace, request: TrainRequest): Job =>
  startRun(workspace, planRun(workspace, request))

/** The same data, days and settings as the first run, with another prior. */
export function startRetraining(workspace: Workspace, { from, run: name, prior }: RetrainRequest): Job {
  const parent = requireTrainedRun(workspace, from)
  const priorVersionId = requirePrior(workspace, { dataset: parent.dataset, prior }).id
  const settings = { ...parent.settings, ...RETRAINING }
  return startRun(workspace, { ...parent, name, priorVersionId, parentId: parent.id, settings })
}

export function resumeTraining(workspace: Workspace, name: string): Job {
  return transaction(workspace, () => {
    const { id, status } = requireRun(workspace, name)
    if (status !== 'interrupted')
      throw new UserError('not-interrupted', `The run "${name}" is ${status}, so there is nothing to resume.`)
    return submitTraining(workspace, id, name)
  })
}

export function deleteRun(store: Store, name: string): void {
  const { id, status } = requireRun(store, name)
  if (status === 'training') throw new UserError('busy', `The run "${name}" is training. Cancel it first.`)
  const child = listRuns(store).find((run) => run.parentId === id && run.status !== 'trained')
  if (child)
    throw new UserError(
      'busy',
      `The run "${child.name}" still needs the weights of "${name}". Finish or delete it first.`
    )
  discard(store, id)
}
