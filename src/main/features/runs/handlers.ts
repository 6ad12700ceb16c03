import type { Handlers } from '@contract/calls'
import type { Workspace } from '../../jobs/queue'
import { findRun, listEpochs, listRuns } from '../../store/runs'
import { listDevices } from './engines'
import { deleteRun, editRun } from './runs'
import { resumeTraining, startRetraining, startTraining, startWeighing } from './starting'

export function createRunHandlers(workspace: Workspace) {
  return {
    'engines.list': () => listDevices(workspace),
    'runs.edit': (edit) => editRun(workspace, edit),
    'runs.list': () => listRuns(workspace),
    'runs.start': (request) => startTraining(workspace, request),
    'runs.retrain': (request) => startRetraining(workspace, request),
    'runs.resume': ({ run }) => resumeTraining(workspace, run),
    'runs.delete': ({ run }) => deleteRun(workspace, run),
    'graphs.weigh': ({ run }) => startWeighing(workspace, run),
    // A cancelled run is gone while the window may still be asking for its curves.
    'runs.epochs': ({ run }) => listEpochs(workspace, findRun(workspace, run)?.id ?? 0)
  } satisfies Partial<Handlers>
}
