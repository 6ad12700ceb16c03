import { writeFile } from 'node:fs/promises'
import type { ExportRequest } from '@contract/exports'
import type { TaskContext } from '../../jobs/context'
import { contentOf } from './content'
import { asWriteFailure } from './saving'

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
