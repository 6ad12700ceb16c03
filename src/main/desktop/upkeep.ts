import { join } from 'node:path'
import { app, dialog } from 'electron'
import { toFailure, UserError } from '@contract/errors'
import { move, restore, type Workspace } from '../services/workspace'

/** A change that needs the workspace closed. The app starts again to make it before it opens anything. */
export type Upkeep = 'restore' | 'move-to'

/** A new folder inside the one that the user chose. */
export const folderIn = (chosen: string, name: string): string => join(chosen, `CausalStock ${name}`)

export function restartFor(kind: Upkeep, folder: string, workspace?: Workspace): void {
  if (workspace?.jobs.list().some(({ status }) => status === 'running' || status === 'queued'))
    throw new UserError('busy', 'A job is running. Wait for it, or cancel it first.')
  restartWith(`--${kind}=${folder}`)
}

function restartWith(...switches: string[]): void {
  const replaced = ['--restore=', '--move-to=', ...switches.map((each) => each.slice(0, each.indexOf('=') + 1))]
  app.relaunch({
    args: [...process.argv.slice(1).filter((each) => !replaced.some((name) => each.startsWith(name))), ...switches]
  })
  app.exit()
}

/** Makes the change that the last window asked for, if any, and says whether the app is to go on starting here. */
export function finishUpkeep(folder: string): boolean {
  const [backup, target] = (['restore', 'move-to'] satisfies Upkeep[]).map((name) =>
    app.commandLine.getSwitchValue(name)
  )
  try {
    if (backup) restore(folder, backup)
    if (!target) return true
    move(folder, target)
    restartWith(`--workspace=${target}`)
    return false
  } catch (error) {
    dialog.showErrorBox(`The workspace was not ${backup ? 'restored' : 'moved'}`, toFailure(error).message)
    return true
  }
}

/** Says why the app cannot start, and offers a way out of a damaged workspace. */
export function offerRescue(error: unknown): void {
  const { code, message } = toFailure(error)
  const buttons = code === 'damaged-workspace' ? ['Quit', 'Restore a backup…'] : ['Quit']
  const wantsRestore =
    dialog.showMessageBoxSync({ type: 'error', message: 'CausalStock cannot start', detail: message, buttons }) === 1
  const backup = wantsRestore && dialog.showOpenDialogSync({ properties: ['openDirectory'] })?.[0]
  if (backup) restartFor('restore', backup)
  else app.exit(1)
}
