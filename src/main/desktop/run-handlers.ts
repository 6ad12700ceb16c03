import type { Handlers } from '@contract/calls'
import { deleteRun, editRun, resumeTraining, startRetraining, startTraining, startWeighing } from '../services/runs'
import type { Workspace } from '../services/workspace'
import { findRun, listEpochs, listRuns } from '../store/runs'

export function createRunHandlers(workspace: Workspace) {
  return {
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
