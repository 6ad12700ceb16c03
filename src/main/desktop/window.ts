import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, BrowserWindow, dialog, nativeTheme, net, protocol, type Session, type WebFrameMain } from 'electron'
import icon from '../../../resources/icon.png?asset'
import { lastBounds, rememberBounds } from './bounds'

const developmentPage = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

/** A scheme of its own gives the page its built files, where file: would give it the whole disk. */
const PAGE = developmentPage ?? 'app://causalstock/index.html'
const PAGE_FILES = join(import.meta.dirname, '../renderer')

/** Has to come before Electron is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } }
  ])
}

export const isOwnPage = (frame: WebFrameMain | null): boolean => frame?.parent === null && frame.url.startsWith(PAGE)

/** The page shows local data only, so it gets no network and no permissions. */
function isolate(session: Session): void {
  // Left alone, Chromium downloads dictionaries for its spell checker.
  session.setSpellCheckerLanguages([])
  session.setPermissionRequestHandler((_, __, answer) => answer(false))
  if (developmentPage) return
  // Parsing has already resolved every `..` in the path.
  session.protocol.handle('app', ({ url }) => net.fetch(pathToFileURL(join(PAGE_FILES, new URL(url).pathname)).href))
  const allowed = ['app:', 'data:', 'devtools:', `${pathToFileURL(PAGE_FILES).href}/`]
  session.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !allowed.some((start) => url.startsWith(start)) })
  )
}

function confirmsQuitting(window: BrowserWindow): boolean {
  const choice = dialog.showMessageBoxSync(window, {
    type: 'question',
    message: 'A job is still running. Quit anyway?',
    detail: 'Training, scoring and experiments can be resumed later. An import will have to be started again.',
    buttons: ['Keep working', 'Quit'],
    cancelId: 0
  })
  return choice === 1
}

export function createWindow(isBusy: () => boolean): BrowserWindow {
  const { maximised, ...bounds } = lastBounds()
  const window = new BrowserWindow({
    ...bounds,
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
  if (maximised) window.maximize()
  isolate(window.webContents.session)
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  window.webContents.on('will-navigate', (event) => event.preventDefault())
  window.on('close', (event) => {
    if (isBusy() && !confirmsQuitting(window)) event.preventDefault()
    else rememberBounds(window)
  })

  void window.loadURL(PAGE)
  return window
}
