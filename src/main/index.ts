import { join, resolve } from 'node:path'
import { app, dialog } from 'electron'
import { toFailure } from '@contract/errors'
import { serveCalls } from './desktop/ipc'
import { installMenu } from './desktop/menu'
import { createWindow } from './desktop/window'
import { defaultWorkspaceFolder, openWorkspace } from './services/workspace'

const folder = app.commandLine.getSwitchValue('workspace') || defaultWorkspaceFolder()

function start(): void {
  const workspace = openWorkspace(folder)
  installMenu(workspace.folder)
  serveCalls(
    workspace,
    createWindow(() => workspace.jobs.busy)
  )
}

// What the window remembers, such as the chosen run, belongs with the workspace that it is about.
app.setPath('userData', join(resolve(folder), 'window'))
app.on('window-all-closed', () => app.quit())
app
  .whenReady()
  .then(start)
  .catch((error: unknown) => {
    dialog.showErrorBox('CausalStock cannot start', toFailure(error).message)
    app.exit(1)
  })
