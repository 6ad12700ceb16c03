import type { Handlers } from '@contract/calls'
import type { ExportRequest } from '@contract/exports'
import { shippedExperiments } from '../experiments/shipped'
import { csvPieces } from '../services/csv'
import { listDevices } from '../services/engines'
import { deleteExperiment, resumeExperiment, startExperiment } from '../services/experiments'
import { exportTo } from '../services/exports'
import { importPrior, priorContent, priorHistory, priorsOf, savePrior } from '../services/priors'
import type { QueryName } from '../services/queries'
import { deleteRun, editRun, resumeTraining, startRetraining, startTraining } from '../services/runs'
import { saveContent } from '../services/saving'
import type { Workspace } from '../services/workspace'
import { listExperiments } from '../store/experiments'
import { findRun, listEpochs, listRuns } from '../store/runs'
import { createDataHandlers } from './data-handlers'
import type { FileDialogs } from './dialogs'
import { createNewsHandlers } from './news-handlers'
import { createWorkspaceHandlers } from './workspace-handlers'

const EXTENSIONS: Partial<Record<ExportRequest['kind'], string>> = {
  graphml: 'graphml',
  report: 'html',
  onnx: 'onnx',
  markdown: 'md',
  latex: 'tex'
}

export function createHandlers(workspace: Workspace, dialogs: FileDialogs): Omit<Handlers, QueryName> {
  function chosen(path: string): string {
    dialogs.requireChosen([path])
    return path
  }
  return {
    ...createDataHandlers(workspace, dialogs),
    ...createNewsHandlers(workspace, dialogs),
    ...createWorkspaceHandlers(workspace, chosen),
    'files.choose': (kind) => dialogs.choose(kind),
    'files.export': (request) => {
      const subject =
        'run' in request
          ? request.run
          : 'prior' in request
            ? request.prior
            : 'dataset' in request
              ? request.dataset
              : request.experiment
      return dialogs.save(`${subject} ${request.kind}`, EXTENSIONS[request.kind] ?? 'csv', (path) =>
        exportTo(workspace, request, path)
      )
    },
    'files.saveTable': ({ title, ...table }) =>
      dialogs.save(title, 'csv', (path) => saveContent(workspace, path, csvPieces(table))),
    'files.saveChart': ({ title, format, bytes }) =>
      dialogs.save(title, format, (path) => saveContent(workspace, path, bytes)),

    'engines.list': () => listDevices(workspace),

    'jobs.list': () => workspace.jobs.list(),
    'jobs.cancel': ({ id }) => workspace.jobs.cancel(id),

    'priors.list': ({ dataset }) => priorsOf(workspace, dataset),
    'priors.history': (request) => priorHistory(workspace, request),
    'priors.read': (request) => priorContent(workspace, request),
    'priors.save': (edit) => savePrior(workspace, edit),
    'priors.import': (request) => importPrior(workspace, { ...request, file: chosen(request.file) }),

    'experiments.list': () => ({ started: listExperiments(workspace), shipped: shippedExperiments() }),
    'experiments.start': (request) => {
      if (!shippedExperiments().some(({ name }) => name === request.file)) dialogs.requireChosen([request.file])
      return startExperiment(workspace, request)
    },
    'experiments.resume': ({ name }) => resumeExperiment(workspace, name),
    'experiments.delete': ({ name }) => deleteExperiment(workspace, name),

    'runs.edit': (edit) => editRun(workspace, edit),
    'runs.list': () => listRuns(workspace),
    'runs.start': (request) => startTraining(workspace, request),
    'runs.retrain': (request) => startRetraining(workspace, request),
    'runs.resume': ({ run }) => resumeTraining(workspace, run),
    'runs.delete': ({ run }) => deleteRun(workspace, run),
    // A cancelled run is gone while the window may still be asking for its curves.
    'runs.epochs': ({ run }) => listEpochs(workspace, findRun(workspace, run)?.id ?? 0)
  }
}
