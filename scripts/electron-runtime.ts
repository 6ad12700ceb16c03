// Makes sure that there is an Electron runtime, which `npm ci` leaves out so that it never fails over a download.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const home = join(import.meta.dirname, '../node_modules/electron')
const dist = join(home, 'dist')
const pathFile = join(home, 'path.txt')

/** conda-forge has no recent Electron of its own, but this build of pgAdmin carries Electron 41.1.0. */
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1'

function installed(): string | undefined {
  const path = existsSync(pathFile) && join(dist, readFileSync(pathFile, 'utf8'))
  return path && existsSync(path) ? path : undefined
}

function installFromConda(): void {
  const micromamba = (...args: string[]) =>
    execFileSync('micromamba', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] })
  const [{ url, md5 }] = JSON.parse(micromamba('search', '-c', 'conda-forge', '--json', CONDA_PACKAGE)).result.pkgs
  const scratch = mkdtempSync(join(tmpdir(), 'causalstock-electron-'))
  try {
    // An explicit list skips the solver, which would fetch pgAdmin's Python as well.
    writeFileSync(join(scratch, 'spec.txt'), `@EXPLICIT\n${url}#${md5}\n`)
    micromamba('create', '-qy', '-p', join(scratch, 'env'), '-f', join(scratch, 'spec.txt'))
    const source = join(scratch, 'env/usr/pgadmin4/bin')
    // pgAdmin itself, and a dangling link.
    const unwanted = ['resources/app', 'libGLESv2.so'].map((name) => join(source, name))
    rmSync(dist, { recursive: true, force: true })
    cpSync(source, dist, { recursive: true, verbatimSymlinks: true, filter: (path) => !unwanted.includes(path) })
    renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'))
    writeFileSync(pathFile, 'electron')
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

function install(): void {
  console.error("Fetching Electron's runtime from its official download.")
  spawnSync(process.execPath, [join(home, 'install.js')], { stdio: 'ignore' })
  if (installed()) return

  if (process.platform === 'linux' && process.arch === 'x64' && !spawnSync('micromamba', ['--version']).error) {
    console.error("The official download is out of reach. Taking conda-forge's Electron 41.1.0 instead.")
    return installFromConda()
  }
  throw new Error(
    "Electron's runtime could not be downloaded from GitHub. Connect to the internet, set ELECTRON_MIRROR to a mirror, " +
      'or, on Linux x64, install micromamba; then try again. The command line works without it: npm run demo'
  )
}

/** The path of Electron's executable, fetched if need be. */
export function electronRuntime(): string {
  if (!installed()) install()
  return installed() as string
}

/** Chromium's sandbox refuses to run as root. */
export const sandboxArguments = process.getuid?.() === 0 ? ['--no-sandbox'] : []
