import { lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { attempt } from 'es-toolkit'
import { benchmark as benchmarkName, type Benchmark } from '@contract/datasets'
import { BENCHMARKS } from '../market/benchmarks'
import { CATALOGUE } from '../scoring/catalogue'

// Which files are ours. A workspace's folder may hold the user's files too, even in folders with the names of ours,
// so nothing is copied or removed for where it lies, only for being named here. Names are relative to the workspace.

export const DATABASE = 'workspace.sqlite'
export const RESERVE = 'workspace.reserve'
export const DATABASE_FILES = [DATABASE, `${DATABASE}-wal`, `${DATABASE}-shm`, `${DATABASE}-journal`]

const FOLDERS = ['runs', 'models', 'backups', 'owners', 'window']
/** Version 0.2 left `.partial` files behind when it was killed. */
const RUN_FILE = /^(results|fit|weights-\d+|checkpoint-\d+)\.safetensors(\.partial)?$/
const FORMAT_COPY = /^format-\d+\.sqlite$/
const REPLACED = /^replaced-\d{4}-\d\d-\d\dT[\d.-]+Z$/
const WINDOW_SETTING = /^(bounds\.json|key-[\da-f]+)$/

const exists = (path: string): boolean => Boolean(attempt(() => lstatSync(path))[1])

/** The entries of one of a workspace's folders that match. A folder that is not there has none. */
export function entriesOf(workspace: string, folder: string, pattern: RegExp): string[] {
  const [, names] = attempt(() => readdirSync(join(workspace, folder)))
  return (names ?? []).filter((name) => pattern.test(name)).map((name) => join(folder, name))
}

export const runFolder = (runId: number): string => join('runs', String(runId))

export const runFolderExists = (workspace: string, runId: number): boolean => exists(join(workspace, runFolder(runId)))

export const filesOfRun = (workspace: string, runId: number): string[] =>
  entriesOf(workspace, runFolder(runId), RUN_FILE)

export const formatCopy = (format: number): string => join('backups', `format-${format}.sqlite`)

/** A benchmark that is downloaded and not yet imported. */
export const archiveOf = (benchmark: Benchmark): string =>
  join(`download-${BENCHMARKS[benchmark].home?.revision}`, `${benchmark}.zip`)

/** The older formats of which the workspace kept a copy, newest first. */
export const keptFormats = (workspace: string): number[] =>
  entriesOf(workspace, 'backups', FORMAT_COPY)
    .map((name) => Number(name.replace(/\D/g, '')))
    .sort((a, b) => b - a)

/** The database with all that only makes sense beside it. It is not opened, so it may be damaged. */
export function storedFiles(workspace: string): string[] {
  return [
    ...DATABASE_FILES.filter((name) => exists(join(workspace, name))),
    ...entriesOf(workspace, 'runs', /^\d+$/).flatMap((run) => entriesOf(workspace, run, RUN_FILE)),
    ...keptFormats(workspace).map(formatCopy)
  ]
}

/** What a backup leaves out and a move takes along: models, downloads, earlier states, and the window's place and keys. */
export function sideFiles(workspace: string): string[] {
  const models = Object.entries(CATALOGUE).flatMap(([key, { files }]) => files.map((file) => join('models', key, file)))
  return [
    ...models.flatMap((name) => [name, `${name}.partial`]).filter((name) => exists(join(workspace, name))),
    ...benchmarkName.options.map(archiveOf).filter((name) => exists(join(workspace, name))),
    ...keptFormats(workspace).map(formatCopy),
    ...entriesOf(workspace, 'backups', REPLACED).flatMap((replaced) =>
      storedFiles(join(workspace, replaced)).map((name) => join(replaced, name))
    ),
    ...entriesOf(workspace, 'window', WINDOW_SETTING)
  ]
}

/** Where a path leads through every link, whether or not anything is there yet. */
export function realLocation(path: string): string {
  try {
    return realpathSync.native(path)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || dirname(path) === path) throw error
  }
  const folder = realLocation(dirname(path))
  const [, link] = attempt(() => readlinkSync(path))
  return link ? realLocation(resolve(folder, link)) : join(folder, basename(path))
}

function liesIn(folder: string, path: string): boolean {
  const way = relative(realLocation(folder), realLocation(path))
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

export const liesInOwnFolder = (workspace: string, path: string, folders = FOLDERS): boolean =>
  folders.some((name) => liesIn(join(workspace, name), path))

/** Whether it has the name and the place of a run's file or a format's copy, in whichever workspace. */
function isStoredBesideDatabase(location: string): boolean {
  const name = basename(location)
  const way = RUN_FILE.test(name) ? '../..' : FORMAT_COPY.test(name) && '..'
  return way && exists(join(dirname(location), way, DATABASE))
}

/** Whether writing there would harm the workspace, or another one such as a backup. */
export function isOwnFile(workspace: string, path: string): boolean {
  const location = realLocation(path)
  const name = basename(location)
  return (
    [...DATABASE_FILES, RESERVE].includes(name) ||
    isStoredBesideDatabase(location) ||
    liesInOwnFolder(workspace, location, ['owners', 'window']) ||
    ((RUN_FILE.test(name) || FORMAT_COPY.test(name)) && liesInOwnFolder(workspace, location)) ||
    [...storedFiles(workspace), ...sideFiles(workspace)].some((own) => realLocation(join(workspace, own)) === location)
  )
}
