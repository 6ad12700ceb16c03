import { writeFile } from 'node:fs/promises'
import type { ExportRequest } from '@contract/exports'
import { contentOf } from '../export-content'
import { asWriteFailure } from '../saving'
import type { TaskContext } from './context'

/** Writes `partial`, which the process that asked then brings to `path`. */
export async function exportFile(
  { request, partial, path }: { request: ExportRequest; partial: string; path: string },
  { store }: TaskContext
): Promise<void> {
  const content = await contentOf(store, request)
  try {
    await writeFile(partial, content)
  } catch (error) {
    throw asWriteFailure(error, path)
  }
}
