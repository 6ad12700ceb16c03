import { Menu, shell, type BrowserWindow, type MenuItemConstructorOptions, type WebContents } from 'electron'
import { SCREEN_NAMES, TEXT_FIELDS, type Events } from '@contract/calls'

/** Electron's own Undo knows only text, and would reach back into a field that was left long ago. */
async function edit(page: WebContents, step: Events['menu.edit']): Promise<void> {
  if (await page.executeJavaScript(`document.activeElement.matches('${TEXT_FIELDS}')`)) page[step]()
  else page.send('menu.edit', step)
}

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
    {
      label: '&Edit',
      submenu: [
        { label: 'Undo', accelerator: 'CommandOrControl+Z', click: () => void edit(window.webContents, 'undo') },
        { label: 'Redo', accelerator: 'CommandOrControl+Shift+Z', click: () => void edit(window.webContents, 'redo') },
        separator,
        { role: 'cut' },
        { role: 'copy' },
        { role: 'paste' },
        { role: 'selectAll' }
      ]
    },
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
