import { UserError } from '@contract/errors'
import type { Job } from '@contract/jobs'
import type { EngineName, RetrainRequest, TrainRequest } from '@contract/runs'
import type { Workspace } from '../../jobs/queue'
import { transaction, type Store } from '../../store/database'
import { readJob } from '../../store/jobs'
import { removeRun } from '../../store/removal'
import { skipTakenRunIds } from '../../store/run-files'
import { assignJob, insertRun, listMembers, listRuns, type NewRun } from '../../store/runs'
import { WARM_START } from '../../training/walk-forward'
import { requirePrior } from '../priors/priors'
import { newRunOf } from './new-run'
import { requireFreeName, requireRun, requireTrainedRun } from './runs'

/** A run whose models are all trained outlives a failure in what follows, and can be resumed. */
function abandon(store: Store, runId: number): void {
  const jobId = listRuns(store).find(({ id }) => id === runId)?.jobId
  const isTrained = listMembers(store, runId).every(({ bestEpoch }) => bestEpoch !== null)
  if (!(isTrained && jobId && readJob(store, jobId).status === 'failed')) removeRun(store, runId)
}

function submitTraining(
  workspace: Workspace,
  runId: number,
  name: string,
  undo?: () => void,
  engine?: EngineName
): Job {
  const job = workspace.jobs.submit('train', name, { run: name, engine }, { undo })
  assignJob(workspace, runId, job.id)
  return job
}

function startRun(workspace: Workspace, run: NewRun): Job {
  return transaction(workspace, () => {
    requireFreeName(workspace, run.name)
    skipTakenRunIds(workspace)
    const id = insertRun(workspace, run)
    return submitTraining(workspace, id, run.name, () => abandon(workspace, id))
  })
}

export const startTraining = (workspace: Workspace, request: TrainRequest): Job =>
  startRun(workspace, newRunOf(workspace, request))

/** The same data, days and settings as the first run, with another prior. */
export function startRetraining(workspace: Workspace, { from, run: name, prior, engine }: RetrainRequest): Job {
  const parent = requireTrainedRun(workspace, from)
  const priorVersionId = requirePrior(workspace, { dataset: parent.dataset, prior }).id
  const settings = { ...parent.settings, ...WARM_START }
  return startRun(workspace, { ...parent, engine, name, priorVersionId, parentId: parent.id, settings })
}

/** On the engine that it began on, unless another is named. */
export function resumeTraining(workspace: Workspace, name: string, engine?: EngineName): Job {
  return transaction(workspace, () => {
    const { id, status } = requireRun(workspace, name)
    if (status !== 'interrupted')
      throw new UserError('not-interrupted', `The run "${name}" is ${status}, so there is nothing to resume.`)
    return submitTraining(workspace, id, name, undefined, engine)
  })
}

/** Weighs a trained run's edges with today's test. Its models and forecasts stay as they are. */
export function startWeighing(workspace: Workspace, name: string): Job {
  if (!requireTrainedRun(workspace, name).settings.fitReturns)
    throw new UserError('no-evidence', `The run "${name}" does not fit returns, so it has no edges to weigh.`)
  return workspace.jobs.submit('weigh', name, { run: name })
}
