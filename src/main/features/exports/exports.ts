import { resolve } from 'node:path'
import type { ExportRequest } from '@contract/exports'
import { runInWorker } from '../../jobs/worker-process'
import type { Store } from '../../store/database'
import { saveFile } from './saving'

/** Writes in a worker, since a table can have millions of rows. Returns the file's full path. */
export function exportTo(store: Store, request: ExportRequest, file: string): Promise<string> {
  return saveFile(store, file, (partial) =>
    runInWorker({ task: 'export', input: { request, partial, path: resolve(file) }, workspace: store.folder })
  )
}
