import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach } from 'vitest'
import { CLI } from '../../bench/harness.ts'
import { TestSandbox } from './sandbox'

/** Every file under a folder, by its name there. */
export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
    .sort()

class WorkspaceSandbox extends TestSandbox {
  copyIn(format = 4) {
    cpSync(`test/fixtures/workspaces/format-${format}/workspace`, this.workspace, { recursive: true })
  }

  /** Runs a line of bash, in which `causalstock` is the command on this workspace. */
  shell(line, launcher = []) {
    const define = `causalstock() { "${process.execPath}" "${CLI}" --workspace "${this.workspace}" "$@"; }`
    const command = [...launcher, 'bash', '-c', `${define}\n${line}`]
    return spawnSync(command[0], command.slice(1), { cwd: this.folder, encoding: 'utf8' })
  }

  /** Kills the command just before its first rename to a path that matches. */
  killedAtRename(pattern, ...args) {
    const hook = this.write('kill.mjs', [
      "import fs from 'node:fs'",
      "import { syncBuiltinESMExports } from 'node:module'",
      'const { renameSync } = fs',
      `fs.renameSync = (from, to) => (${pattern}.test(to) ? process.kill(process.pid, 'SIGKILL') : renameSync(from, to))`,
      'syncBuiltinESMExports()'
    ])
    const env = { ...process.env, NODE_OPTIONS: `--import ${hook}` }
    return spawnSync(process.execPath, [CLI, ...args, '--workspace', this.workspace], { env, encoding: 'utf8' })
  }
}

/** Hands each test a new sandbox, and removes it afterwards. */
export function eachInSandbox(receive) {
  let sandbox
  beforeEach(() => void receive((sandbox = new WorkspaceSandbox())))
  afterEach(() => sandbox.remove())
}
