import { createReadStream, fstatSync, statSync, type Stats } from 'node:fs'
import { access, chmod, constants, open, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { attempt } from 'es-toolkit'
import { causeOf, UserError } from '@contract/errors'
import type { Store } from '../../store/database'
import { isOwnFile, realLocation } from '../../store/layout'
import { partialIn, publish } from '../../store/partials'

export type Content = string | Uint8Array | Iterable<string>

/** Writes the whole content to a new file at the path that it is given. */
type Writer = (path: string) => Promise<unknown>

/** This process's output or errors, if that is where the path leads, as /dev/stdout does. */
export function standardStreamAt(path: string): NodeJS.WriteStream | undefined {
  const leadsTo = (descriptor: number) =>
    attempt(() => {
      const there = statSync(path, { bigint: true })
      const stream = fstatSync(descriptor, { bigint: true })
      return there.dev === stream.dev && there.ino === stream.ino
    })[1]
  if (leadsTo(1)) return process.stdout
  if (leadsTo(2)) return process.stderr
}

/** A device or a pipe cannot be replaced, so it is sent the content once that is complete. */
async function send(workspace: string, path: string, write: Writer): Promise<void> {
  using partial = partialIn(workspace, tmpdir())
  await writeFile(partial.path, '', { mode: 0o600 })
  await write(partial.path)
  const stream = standardStreamAt(path)
  if (stream) return await pipeline(createReadStream(partial.path), stream, { end: false })
  await using device = await open(path, 'w')
  await writeFile(device, createReadStream(partial.path))
}

async function replace(workspace: string, path: string, old: Stats | undefined, write: Writer): Promise<void> {
  // First, since making a report counts as a look at the test days.
  for (const each of old ? [path, dirname(path)] : [dirname(path)]) await access(each, constants.W_OK)
  using partial = partialIn(workspace, dirname(path))
  await write(partial.path)
  if (old) await chmod(partial.path, old.mode)
  publish(partial.path, path)
}

/**
 * Saves where the user said, and returns the full path. Links are followed, a file that is there stays whole unless the
 * new one is complete, and the workspace's own files are refused.
 */
export async function saveFile({ folder }: Store, file: string, write: Writer): Promise<string> {
  const path = resolve(file)
  try {
    const old = statSync(path, { throwIfNoEntry: false })
    if (old?.isDirectory()) throw new UserError('cannot-write', `${path} is a folder. Name a file in it.`)
    const isDevice = old && !old.isFile()
    if (!isDevice && isOwnFile(folder, path))
      throw new UserError('own-file', `${path} is one of a workspace's own files. Choose another name.`)
    if (isDevice || standardStreamAt(path)) await send(folder, path, write)
    else await replace(folder, realLocation(path), old, write)
    return path
  } catch (error) {
    throw asWriteFailure(error, path)
  }
}

/** The system's error names the partial file, which means nothing to the user. */
export function asWriteFailure(error: unknown, path: string): unknown {
  const cause = causeOf(error)
  const remedy = 'Choose a folder that exists, is yours and has room.'
  return cause ? new UserError('cannot-write', `${path} could not be written: ${cause}. ${remedy}`) : error
}

export const saveContent = (store: Store, file: string, content: Content): Promise<string> =>
  saveFile(store, file, (partial) => writeFile(partial, content))
