import type { BrowserWindow } from 'electron'
import { calls, type CallName, type Events, type Reply } from '@contract/calls'
import { toFailure } from '@contract/errors'
import type { Workspace } from '../services/workspace'
import { FileDialogs } from './dialogs'
import { createHandlers } from './handlers'

/** Answers this window's page, and no other sender. */
export function serveCalls(workspace: Workspace, window: BrowserWindow): void {
  const { webContents } = window
  const dialogs = new FileDialogs(window)
  const handlers = createHandlers(workspace, dialogs)
  webContents.ipc.on('files.dropped', (_, paths: string[]) => dialogs.admit(paths))

  for (const name of Object.keys(calls) as CallName[]) {
    const handle = handlers[name] as (input: unknown) => unknown
    webContents.ipc.handle(name, async (_, input: unknown): Promise<Reply<unknown>> => {
      try {
        return { value: await handle(calls[name].input.parse(input)) }
      } catch (error) {
        return { failure: toFailure(error) }
      }
    })
  }
  workspace.jobs.on('change', (job: Events['jobs.changed']) => {
    if (!webContents.isDestroyed()) webContents.send('jobs.changed', job)
  })
}
