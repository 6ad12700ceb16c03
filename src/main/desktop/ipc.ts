import type { BrowserWindow } from 'electron'
import { z } from 'zod'
import { calls, type CallName, type Events, type Reply } from '@contract/calls'
import { toFailure } from '@contract/errors'
import { recordShown } from '../features/results/showing'
import type { Workspace } from '../jobs/queue'
import { writeInTurn } from '../store/write-in-turn'
import type { QueryName } from '../workers/answers'
import { FileDialogs } from './dialogs'
import { createHandlers } from './handlers'
import { QueryProcess } from './query-process'
import { isOwnPage } from './window'

/** These may read every headline or price, so they have a worker of their own, and other answers do not wait for them. */
const SURVEYS = /^news\.|^datasets\.(health|coverage)/

/** Answers this window's page, and no other sender. */
export function serveCalls(workspace: Workspace, window: BrowserWindow): void {
  const { webContents } = window
  const dialogs = new FileDialogs(window)
  const handlers: Partial<Record<CallName, (input: never) => unknown>> = createHandlers(workspace, dialogs)
  const results = new QueryProcess(workspace.folder)
  const surveys = new QueryProcess(workspace.folder)
  webContents.ipc.on('files.dropped', ({ senderFrame }, paths: unknown) => {
    if (isOwnPage(senderFrame)) dialogs.admit(z.array(z.string()).catch([]).parse(paths))
  })

  for (const name of Object.keys(calls) as CallName[]) {
    webContents.ipc.handle(name, async ({ senderFrame }, given: unknown): Promise<Reply<unknown>> => {
      try {
        if (!isOwnPage(senderFrame)) throw new Error("Only the app's own page may ask.")
        const input = calls[name].input.parse(given)
        const handle = handlers[name]
        if (handle) return { value: await handle(input as never) }
        const answer = await (SURVEYS.test(name) ? surveys : results).ask(name as QueryName, input)
        if ('failure' in answer) return answer
        return { value: await writeInTurn(workspace, () => recordShown(workspace, answer)) }
      } catch (error) {
        return { failure: toFailure(error) }
      }
    })
  }
  workspace.jobs.on('change', (job: Events['jobs.changed']) => {
    if (!webContents.isDestroyed()) webContents.send('jobs.changed', job)
  })
}
