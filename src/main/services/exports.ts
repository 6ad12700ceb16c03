import { resolve } from 'node:path'
import type { ExportRequest } from '@contract/exports'
import type { Store } from '../store/database'
import { runInWorker } from './worker-process'

/** Writes in a worker, since a table can have millions of rows. Returns the file's full path. */
export async function exportTo(store: Store, request: ExportRequest, file: string): Promise<string> {
  const path = resolve(file)
  await runInWorker({ task: 'export', input: { request, path }, workspace: store.folder })
  return path
}
