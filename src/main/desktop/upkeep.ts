import { app, dialog } from 'electron'
import { toFailure } from '@contract/errors'
import { downgrade, move, recover, restore, upgradeWorkspace, type Outcome } from '../features/workspace/workspace'

/** The changes that need the workspace closed. The app starts again to make one before it opens anything. */
const UPKEEPS = ['restore', 'downgrade-to', 'move-to'] as const
export type Upkeep = (typeof UPKEEPS)[number]

export function restartFor(kind: Upkeep | 'workspace', subject: string): void {
  const outdated = [...UPKEEPS, kind].map((name) => `--${name}=`)
  const kept = process.argv.slice(1).filter((each) => !outdated.some((name) => each.startsWith(name)))
  app.relaunch({ args: [...kept, `--${kind}=${subject}`] })
  app.exit()
}

function tell({ done, damaged }: Outcome): void {
  dialog.showMessageBoxSync({ type: damaged.length ? 'warning' : 'info', message: done, detail: damaged.join('\n') })
}

/** Makes the change that the last window asked for, if any, and says whether the app is to go on starting here. */
export function finishUpkeep(folder: string): boolean {
  const recovered = recover(folder)
  if (recovered) tell({ done: recovered, damaged: [] })
  const [backup, format, target] = UPKEEPS.map((name) => app.commandLine.getSwitchValue(name))
  try {
    if (backup) {
      const restored = restore(folder, backup)
      if (restored.damaged.length) tell(restored)
    } else if (format) {
      tell(downgrade(folder, Number(format)))
      app.exit()
    } else if (target) {
      const moved = move(folder, target)
      if (moved.damaged.length) tell(moved)
      restartFor('workspace', target)
    }
    return !format && !target
  } catch (error) {
    dialog.showErrorBox(`The workspace was not ${target ? 'moved' : 'restored'}`, toFailure(error).message)
    // A restore that failed half way has to be finished before anything opens the workspace.
    recover(folder)
    return true
  }
}

export async function upgrade(folder: string): Promise<void> {
  const damaged = await upgradeWorkspace(folder)
  if (damaged.length) tell({ done: 'Some runs cannot forecast yet. The next start will try again.', damaged })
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
