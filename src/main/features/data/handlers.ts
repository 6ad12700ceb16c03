import type { Handlers } from '@contract/calls'
import type { FileDialogs } from '../../desktop/dialogs'
import type { Workspace } from '../../jobs/queue'
import { runInWorker } from '../../jobs/worker-process'
import { EXCHANGES } from '../../market/exchanges'
import { listDatasets } from '../../store/datasets'
import { startBenchmark, startImport, startRemoval, startSample, startUndo } from './datasets'
import { startRepair } from './health'
import { historyOf } from './versions'

export function createDataHandlers(workspace: Workspace, dialogs: FileDialogs) {
  const { folder } = workspace
  let previewing = new AbortController()
  return {
    'datasets.list': () => listDatasets(workspace),
    'datasets.preview': (input) => {
      dialogs.requireChosen(input.paths)
      // Only the last question's answer is shown, and an earlier one may have many files left to read.
      previewing.abort()
      previewing = new AbortController()
      return runInWorker({ task: 'preview', input, workspace: folder }, { signal: previewing.signal })
    },
    'datasets.import': (request) => {
      dialogs.requireChosen(request.paths)
      return startImport(workspace, request)
    },
    'datasets.download': (request) => startBenchmark(workspace, request),
    'datasets.delete': ({ dataset }) => startRemoval(workspace, dataset),
    'datasets.createSample': () => startSample(workspace),
    'datasets.repair': (request) => startRepair(workspace, request),
    'datasets.history': ({ dataset }) => historyOf(workspace, dataset),
    'datasets.undo': (request) => startUndo(workspace, request),
    'datasets.exchanges': () => Object.keys(EXCHANGES)
  } satisfies Partial<Handlers>
}
