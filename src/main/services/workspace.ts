import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { openStore, type Store } from '../store/database'
import { JobQueue } from './jobs'

/** What every service works on. */
export interface Workspace extends Store {
  jobs: JobQueue
}

/** The folder that the window and the command line share unless told otherwise. */
export function defaultWorkspaceFolder(): string {
  const { APPDATA, XDG_DATA_HOME } = process.env
  const roots: Partial<Record<NodeJS.Platform, string>> = {
    win32: APPDATA,
    darwin: join(homedir(), 'Library', 'Application Support')
  }
  return join(
    roots[process.platform] || XDG_DATA_HOME || join(homedir(), '.local', 'share'),
    'CausalStock',
    'workspace'
  )
}

export function openWorkspace(folder: string): Workspace {
  const store = openStore(resolve(folder))
  return { ...store, jobs: new JobQueue(store) }
}
