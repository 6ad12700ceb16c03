import { join } from 'node:path'
import { app, BrowserWindow, dialog, nativeTheme, type Session } from 'electron'
import icon from '../../../resources/icon.png?asset'

const developmentPage = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

/** The page shows local data only, so it gets no network and no permissions. */
function isolate(session: Session): void {
  // Left alone, Chromium downloads dictionaries for its spell checker.
  session.setSpellCheckerLanguages([])
  session.setPermissionRequestHandler((_, __, answer) => answer(false))
  if (developmentPage) return
  session.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !/^(file|data|devtools):/.test(url) }))
}

function confirmsQuitting(window: BrowserWindow): boolean {
  const choice = dialog.showMessageBoxSync(window, {
    type: 'question',
    message: 'A job is still running. Quit anyway?',
    detail: 'Training can be resumed later. An import will have to be started again.',
    buttons: ['Keep working', 'Quit'],
    cancelId: 0
  })
  return choice === 1
}

export function createWindow(isBusy: () => boolean): BrowserWindow {
  const window = new BrowserWindow({
    width: 1360,
    height: 820,
    minWidth: 1100,
    minHeight: 640,
    icon,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#101014' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false
    }
  })
  isolate(window.webContents.session)
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  window.webContents.on('will-navigate', (event) => event.preventDefault())
  window.on('close', (event) => {
    if (isBusy() && !confirmsQuitting(window)) event.preventDefault()
  })

  if (developmentPage) void window.loadURL(developmentPage)
  else void window.loadFile(join(import.meta.dirname, '../renderer/index.html'))
  return window
}
