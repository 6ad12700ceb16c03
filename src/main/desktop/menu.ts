import { Menu, shell, type BrowserWindow, type MenuItemConstructorOptions } from 'electron'
import { SCREEN_NAMES, type Events } from '@contract/calls'

/** Electron's own menu, less its links to the web, with the app's screens. */
export function installMenu(window: BrowserWindow, workspaceFolder: string): void {
  const item = (label: string, accelerator: string, command: Events['menu.chosen']): MenuItemConstructorOptions => ({
    label,
    accelerator: `CommandOrControl+${accelerator}`,
    click: () => window.webContents.send('menu.chosen', command)
  })
  const separator = { type: 'separator' } as const
  const showFolder = { label: 'Show the Workspace Folder', click: () => void shell.openPath(workspaceFolder) }
  const template: MenuItemConstructorOptions[] = [
    {
      label: '&File',
      submenu: [
        item('Import…', 'O', 'Import'),
        showFolder,
        item('Settings', ',', 'Settings'),
        separator,
        { role: 'quit' }
      ]
    },
    { role: 'editMenu' },
    { label: '&Go', submenu: SCREEN_NAMES.map((name, index) => item(name, String(index + 1), name)) },
    {
      label: '&View',
      submenu: [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }, separator, { role: 'togglefullscreen' }]
    },
    { role: 'windowMenu' }
  ]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(process.platform === 'darwin' ? [{ role: 'appMenu' }, ...template] : template)
  )
}
