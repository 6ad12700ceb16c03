// Runs the tests that drive the real window. Where no window can start it says so, and fails only under REQUIRE_ALL_TESTS.
import { spawnSync, type SpawnSyncOptions } from 'node:child_process'
import { electronRuntime, sandboxArguments } from './electron-runtime.ts'

const needsDisplay = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY

function run(command: string[], options: SpawnSyncOptions) {
  const [program, ...args] = needsDisplay ? ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24', ...command] : command
  return spawnSync(program, args, options)
}

function obstacle(): string | undefined {
  try {
    const { error, status, stderr } = run([electronRuntime(), '--version', ...sandboxArguments], { encoding: 'utf8' })
    if (error) return needsDisplay ? 'There is no display. Install xvfb and xauth.' : error.message
    return status === 0 ? undefined : String(stderr).trim() || `Electron exited with ${status}.`
  } catch (error) {
    return (error as Error).message
  }
}

const reason = obstacle()
if (reason) {
  console.error(`The window tests did not run, because no window can start here. ${reason}`)
  process.exitCode = process.env.REQUIRE_ALL_TESTS ? 1 : 0
} else {
  const playwright = [process.execPath, 'node_modules/@playwright/test/cli.js', 'test', ...process.argv.slice(2)]
  process.exitCode = run(playwright, { stdio: 'inherit' }).status ?? 1
}
