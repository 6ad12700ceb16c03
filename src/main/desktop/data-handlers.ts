import type { Handlers } from '@contract/calls'
import { EXCHANGES } from '../market/sessions'
import { startBenchmark, startImport, startRemoval, startSample } from '../services/datasets'
import { startRepair } from '../services/health'
import { runInWorker } from '../services/worker-process'
import type { Workspace } from '../services/workspace'
import { listDatasets } from '../store/datasets'
import type { FileDialogs } from './dialogs'

export function createDataHandlers(workspace: Workspace, dialogs: FileDialogs) {
  const { folder } = workspace
  return {
    'datasets.list': () => listDatasets(workspace),
    'datasets.preview': (input) => {
      dialogs.requireChosen(input.paths)
      return runInWorker({ task: 'preview', input, workspace: folder })
    },
    'datasets.import': (request) => {
      dialogs.requireChosen(request.paths)
      return startImport(workspace, request)
    },
    'datasets.download': (request) => startBenchmark(workspace, request),
    'datasets.delete': ({ dataset }) => startRemoval(workspace, dataset),
    'datasets.createSample': () => startSample(workspace),
    'datasets.repair': (request) => startRepair(workspace, request),
    'datasets.exchanges': () => Object.keys(EXCHANGES)
  } satisfies Partial<Handlers>
}
