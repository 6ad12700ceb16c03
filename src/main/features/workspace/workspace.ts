import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { toFailure, UserError } from '@contract/errors'
import type { Job } from '@contract/jobs'
import { JobQueue, type Workspace } from '../../jobs/queue'
import { runInWorker } from '../../jobs/worker-process'
import { checkMoveTarget, moveWorkspace, requireSoleUse } from '../../store/copies'
import { openStore, type Store } from '../../store/database'
import { jobOwners } from '../../store/jobs'
import { keptFormats, realLocation } from '../../store/layout'
import { isAlive, ownerFile } from '../../store/owners'
import { sweepPartials, writeWhole } from '../../store/partials'
import { fillReserve, withReserve } from '../../store/reserve'
import { downgradeWorkspace, finishRestore, holdsWorkspace, restoreWorkspace } from '../../store/restoring'
import { runsToConvert } from '../../store/run-check'

function homeFolder(): string {
  const { APPDATA, XDG_DATA_HOME } = process.env
  const roots: Partial<Record<NodeJS.Platform, string>> = {
    win32: APPDATA,
    darwin: join(homedir(), 'Library', 'Application Support')
  }
  return join(roots[process.platform] || XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'CausalStock')
}

/** Holds the path that the default workspace was moved to. */
const pointer = (): string => join(homeFolder(), 'location.txt')
const usualFolder = (): string =>
  existsSync(pointer()) ? readFileSync(pointer(), 'utf8').trim() : join(homeFolder(), 'workspace')

/** The folder that the window and the command line share unless told otherwise. */
export function defaultWorkspaceFolder(): string {
  if (!existsSync(pointer()) || holdsWorkspace(usualFolder())) return usualFolder()
  const remedy = `Connect its drive, or delete ${pointer()} to start afresh.`
  throw new UserError('moved-away', `The workspace was moved to ${usualFolder()}, and is not there. ${remedy}`)
}

/** Comes before anything else is done with a workspace. Returns what to tell the user, if there was something to finish. */
export function recover(folder: string): string | undefined {
  const replaced = finishRestore(resolve(folder))
  return replaced && `A restore that was cut short has been finished. What was there before is in ${replaced}.`
}

/** Also clears away what processes that were killed left behind. */
function openTidied(folder: string): Store {
  sweepPartials(folder)
  const store = withReserve(folder, () => openStore(folder))
  for (const owner of jobOwners(store)) if (existsSync(ownerFile(folder, owner))) isAlive(folder, owner)
  return store
}

/**
 * Brings a workspace up to date, if there is one, and comes before `openWorkspace`. A run that cannot be converted, as on
 * a full disk, holds up nothing else and is tried again next time. Returns a sentence for each of those.
 */
export async function upgradeWorkspace(folder: string): Promise<string[]> {
  if (!holdsWorkspace(folder)) return []
  const store = openTidied(resolve(folder))
  const runs = runsToConvert(store)
  store.db.close()
  const warnings: string[] = []
  for (const run of runs)
    await runInWorker({ task: 'convert', input: { run }, workspace: store.folder }).catch((error: unknown) =>
      warnings.push(`The run "${run}" could not be brought up to date. ${toFailure(error).message}`)
    )
  return warnings
}

export function openWorkspace(folder: string): Workspace {
  const store = openTidied(resolve(folder))
  fillReserve(store.folder)
  return { ...store, jobs: new JobQueue(store) }
}

export const startBackup = ({ jobs }: Workspace, folder: string): Job =>
  jobs.submit('backup', resolve(folder), { folder: resolve(folder) })

/** What a change to the whole workspace did, and a sentence for each run that it found not to be whole. */
export interface Outcome {
  done: string
  damaged: string[]
}

/** The workspace has to be closed, here and for `downgrade` and `move`. */
export function restore(folder: string, backup: string): Outcome {
  const { replaced, damaged } = restoreWorkspace(resolve(folder), resolve(backup))
  return { done: `Restored. What was there before is in ${replaced}.`, damaged }
}

export function downgrade(folder: string, format = keptFormats(folder).at(0)): Outcome {
  if (format === undefined)
    throw new UserError('no-older-format', 'The workspace has no copy of an older format to go back to.')
  const { replaced, damaged } = downgradeWorkspace(resolve(folder), format)
  const next = 'Open it with the older CausalStock now: this one would bring it up to date again.'
  return {
    done: `The workspace is back in format ${format}. ${next} What was there before is in ${replaced}.`,
    damaged
  }
}

export function move(folder: string, to: string): Outcome {
  const from = resolve(folder)
  const target = resolve(to)
  checkMoveTarget(from, target)
  requireSoleUse(from)
  const damaged = moveWorkspace(openTidied(from), target, () => {
    if (realLocation(from) !== realLocation(usualFolder())) return
    mkdirSync(homeFolder(), { recursive: true })
    withReserve(from, () => writeWhole(from, pointer(), (partial) => writeFileSync(partial, target)))
  })
  return { done: `The workspace is now in ${target}.`, damaged }
}
