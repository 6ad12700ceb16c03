import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '@contract/errors'

/** Just under the longest string that JavaScript can hold. */
export const MAX_FILE_BYTES = 500 * 2 ** 20
export const MAX_FILES = 1_000_000

export interface SourceFile {
  path: string
  /** Whether the user named this very file. One that merely lies in a folder may turn out not to be a table. */
  named: boolean
}

function* filesIn(folder: string): Generator<SourceFile> {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'))
  // Published data sets keep a lossy `preprocessed` copy beside the `raw` one.
  const hasRaw = entries.some((entry) => entry.name === 'raw' && entry.isDirectory())
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) {
      if (!(hasRaw && entry.name === 'preprocessed')) yield* filesIn(path)
    } else if (entry.isFile() || statSync(path, { throwIfNoEntry: false })?.isFile()) yield { path, named: false }
  }
}

export function listFiles(paths: string[]): SourceFile[] {
  const files: SourceFile[] = []
  for (const path of paths) {
    const found = statSync(path, { throwIfNoEntry: false })
    if (!found) throw new UserError('no-such-file', `${path} does not exist. Check the path.`)
    for (const file of found.isDirectory() ? filesIn(path) : [{ path, named: true }]) {
      if (files.push(file) <= MAX_FILES) continue
      throw new UserError('too-large', `${path} holds more than ${MAX_FILES} files. Import it in parts.`)
    }
  }
  return files
}

export function readText(path: string, encoding = 'utf-8'): string {
  if (statSync(path).size > MAX_FILE_BYTES) {
    throw new UserError(
      'too-large',
      `${path} is larger than ${MAX_FILE_BYTES / 2 ** 20} MB. Split it into several files.`
    )
  }
  const bytes = readFileSync(path)
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    const remedy = 'Save it as CSV in UTF-8, or name its encoding, such as windows-1252, utf-16 or gbk.'
    throw new UserError('not-text', `${path} is not ${encoding} text. ${remedy}`, 'encoding')
  }
}
