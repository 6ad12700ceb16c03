import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { app } from 'electron'
import { serveCalls } from './desktop/ipc'
import { installMenu } from './desktop/menu'
import { finishUpkeep, offerRescue, upgrade } from './desktop/upkeep'
import { createWindow, registerPageScheme } from './desktop/window'
import { defaultWorkspaceFolder, openWorkspace } from './features/workspace/workspace'

async function open(folder: string): Promise<void> {
  await upgrade(folder)
  const workspace = openWorkspace(folder)
  const window = createWindow(() => workspace.jobs.busy)
  installMenu(window, workspace.folder)
  serveCalls(workspace, window)
  // The last to close the database writes its log back and removes it.
  app.on('quit', () => workspace.db.close())
  app.on('second-instance', () => {
    if (window.isMinimized()) window.restore()
    window.focus()
  })
}

async function start(): Promise<void> {
  registerPageScheme()
  const folder = resolve(app.commandLine.getSwitchValue('workspace') || defaultWorkspaceFolder())
  // What the window remembers, such as the chosen run, belongs with the workspace that it is about. So does the lock.
  mkdirSync(join(folder, 'window'), { recursive: true })
  app.setPath('userData', join(folder, 'window'))
  if (!app.requestSingleInstanceLock()) return app.exit()
  await app.whenReady()
  if (finishUpkeep(folder)) await open(folder)
}

app.on('window-all-closed', () => app.quit())
start().catch((error: unknown) => void app.whenReady().then(() => offerRescue(error)))
