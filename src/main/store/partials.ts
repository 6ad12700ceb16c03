import { randomUUID } from 'node:crypto'
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt } from 'es-toolkit'
import { flush, flushFolder } from './disk'
import { entriesOf } from './layout'
import { isAlive, lock, ownerFile } from './owners'

/** A place for a file or folder that is not complete yet. Whatever is still there is removed on disposal. */
export interface PartialPath extends Disposable {
  path: string
}

const NOTE = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.note$/

/** The name is made from the owner's, so a note can never point at somebody else's file. */
const partialPath = (folder: string, owner: string): string => join(folder, `causalstock-${owner}.partial`)
const notePath = (workspace: string, owner: string): string => ownerFile(workspace, `${owner}.note`)

function discard(workspace: string, folder: string, owner: string): void {
  rmSync(partialPath(folder, owner), { recursive: true, force: true })
  rmSync(notePath(workspace, owner), { force: true })
}

/** The workspace keeps a note of it, so that it is swept away later if this process is killed. */
export function partialIn(workspace: string, folder: string): PartialPath {
  const owner = randomUUID()
  // A workspace with no room for the note must still let its contents out.
  const [, held] = attempt(() => lock(workspace, owner))
  if (held) attempt(() => writeFileSync(notePath(workspace, owner), resolve(folder)))
  return {
    path: partialPath(folder, owner),
    [Symbol.dispose]() {
      attempt(() => discard(workspace, folder, owner))
      held?.[Symbol.dispose]()
    }
  }
}

/** Removes what processes that are gone left unfinished. What cannot be removed now is tried again next time. */
export function sweepPartials(workspace: string): void {
  for (const note of entriesOf(workspace, 'owners', NOTE)) {
    const owner = basename(note, '.note')
    attempt(() => isAlive(workspace, owner) || discard(workspace, readFileSync(join(workspace, note), 'utf8'), owner))
  }
}

/** Gives a complete file its name, in a way that lasts through a power cut. */
export function publish(partial: string, path: string): void {
  flush(partial)
  renameSync(partial, path)
  flushFolder(dirname(path))
}

/** The file appears whole or not at all, and one that is there stays until then. */
export function writeWhole(workspace: string, path: string, write: (partial: string) => void): void {
  using partial = partialIn(workspace, dirname(path))
  write(partial.path)
  publish(partial.path, path)
}
