import type { Handlers } from '@contract/calls'
import type { ExportRequest } from '@contract/exports'
import { shippedExperiments } from '../experiments/shipped'
import { csvPieces } from '../services/csv'
import { listDevices } from '../services/engines'
import { deleteExperiment, resumeExperiment, startExperiment } from '../services/experiments'
import { exportTo } from '../services/exports'
import { importPrior, priorContent, priorHistory, priorsOf, savePrior } from '../services/priors'
import type { QueryName } from '../services/queries'
import { saveContent } from '../services/saving'
import type { Workspace } from '../services/workspace'
import { listExperiments } from '../store/experiments'
import { createDataHandlers } from './data-handlers'
import type { FileDialogs } from './dialogs'
import { createNewsHandlers } from './news-handlers'
import { createRunHandlers } from './run-handlers'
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
    ...createRunHandlers(workspace),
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
    'experiments.delete': ({ name }) => deleteExperiment(workspace, name)
  }
}
