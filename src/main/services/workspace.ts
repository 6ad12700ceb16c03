import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { UserError } from '@contract/errors'
import type { Job } from '@contract/jobs'
import { moveWorkspace, requireSoleUse, restoreWorkspace } from '../store/copies'
import { DATABASE, openStore, type Store } from '../store/database'
import { JobQueue } from './jobs'

/** What every service works on. */
export interface Workspace extends Store {
  jobs: JobQueue
}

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
  if (!existsSync(pointer()) || existsSync(join(usualFolder(), DATABASE))) return usualFolder()
  const remedy = `Connect its drive, or delete ${pointer()} to start afresh.`
  throw new UserError('moved-away', `The workspace was moved to ${usualFolder()}, and is not there. ${remedy}`)
}

export function openWorkspace(folder: string): Workspace {
  const store = openStore(resolve(folder))
  return { ...store, jobs: new JobQueue(store) }
}

export const startBackup = ({ jobs }: Workspace, folder: string): Job =>
  jobs.submit('backup', resolve(folder), { folder: resolve(folder) })

/** The workspace has to be closed, here and for `move`. */
export function restore(folder: string, backup: string): string {
  requireSoleUse(folder)
  return restoreWorkspace(resolve(folder), backup)
}

export function move(folder: string, to: string): void {
  requireSoleUse(folder)
  moveWorkspace(openStore(resolve(folder)), resolve(to), () => {
    if (resolve(folder) !== resolve(usualFolder())) return
    mkdirSync(homeFolder(), { recursive: true })
    writeFileSync(pointer(), resolve(to))
  })
}
