import { access, constants, rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { UserError } from '@contract/errors'
import type { ExportRequest } from '@contract/exports'
import { contentOf } from '../export-content'
import type { TaskContext } from './context'

/** A file that is already there stays whole unless the new one is complete. */
export async function exportFile(
  { request, path }: { request: ExportRequest; path: string },
  { store }: TaskContext
): Promise<void> {
  function refuse(error: unknown): never {
    const { code } = error as NodeJS.ErrnoException
    const remedy = 'Choose a folder that exists and has room.'
    throw code ? new UserError('cannot-write', `${path} could not be written (${code}). ${remedy}`) : error
  }
  // First, since making a report counts as a look at the test days.
  await access(dirname(path), constants.W_OK).catch(refuse)
  const content = await contentOf(store, request)
  const partial = `${path}.${process.pid}.partial`
  try {
    await writeFile(partial, content)
    await rename(partial, path)
  } catch (error) {
    await rm(partial, { force: true })
    refuse(error)
  }
}
