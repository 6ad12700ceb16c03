import { Menu, shell, type MenuItemConstructorOptions } from 'electron'

/** Electron's own menu, less its links to the web. */
export function installMenu(workspaceFolder: string): void {
  const file: MenuItemConstructorOptions = {
    label: 'File',
    submenu: [
      { label: 'Show the Workspace Folder', click: () => void shell.openPath(workspaceFolder) },
      { type: 'separator' },
      { role: 'quit' }
    ]
  }
  const leading: MenuItemConstructorOptions[] = process.platform === 'darwin' ? [{ role: 'appMenu' }] : []
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([...leading, file, { role: 'editMenu' }, { role: 'viewMenu' }, { role: 'windowMenu' }])
  )
}
