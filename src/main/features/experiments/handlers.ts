import type { Handlers } from '@contract/calls'
import type { FileDialogs } from '../../desktop/dialogs'
import { shippedExperiments } from '../../experiments/shipped'
import type { Workspace } from '../../jobs/queue'
import { listExperiments } from '../../store/experiments'
import { deleteExperiment, resumeExperiment, startExperiment } from './experiments'

export function createExperimentHandlers(workspace: Workspace, dialogs: FileDialogs) {
  return {
    'experiments.list': () => ({ started: listExperiments(workspace), shipped: shippedExperiments() }),
    'experiments.start': (request) => {
      if (!shippedExperiments().some(({ name }) => name === request.file)) dialogs.requireChosen([request.file])
      return startExperiment(workspace, request)
    },
    'experiments.resume': ({ name }) => resumeExperiment(workspace, name),
    'experiments.delete': ({ name }) => deleteExperiment(workspace, name)
  } satisfies Partial<Handlers>
}
