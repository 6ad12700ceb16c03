import { dialog, type BrowserWindow, type OpenDialogOptions } from 'electron'
import type { Input } from '@contract/calls'
import { UserError } from '@contract/errors'

const PROPERTIES: Record<Input<'files.choose'>, OpenDialogOptions['properties']> = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folder: ['openDirectory', 'multiSelections']
}

/** The page can name only files that the user picked here or dropped on it. */
export class FileDialogs {
  private readonly chosen = new Set<string>()

  constructor(private readonly window: BrowserWindow) {}

  async choose(kind: Input<'files.choose'>): Promise<string[]> {
    const { filePaths } = await dialog.showOpenDialog(this.window, { properties: PROPERTIES[kind] })
    this.admit(filePaths)
    return filePaths
  }

  admit(paths: string[]): void {
    for (const path of paths) this.chosen.add(path)
  }

  requireChosen(paths: string[]): void {
    const other = paths.find((path) => !this.chosen.has(path))
    if (other !== undefined) throw new UserError('not-chosen', `Choose ${other} in the file dialog first.`)
  }

  /** Asks where to save, and writes there. Null if the user closed the dialog. */
  async save(title: string, extension: string, write: (path: string) => Promise<unknown>): Promise<string | null> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      defaultPath: `${title.replace(/[^\p{L}\p{N} _-]/gu, '-')}.${extension}`,
      filters: [{ name: extension.toUpperCase(), extensions: [extension] }]
    })
    if (canceled) return null
    await write(filePath)
    return filePath
  }
}
