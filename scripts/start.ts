// Opens the built app, or with --dev the app under electron-vite's reloading server.
import { spawnSync } from 'node:child_process'
import { electronRuntime, sandboxArguments } from './electron-runtime.ts'

const [first, ...rest] = process.argv.slice(2)
try {
  const electron = electronRuntime()
  const [command, args] =
    first === '--dev'
      ? [
          process.execPath,
          ['node_modules/electron-vite/bin/electron-vite.js', 'dev', '--', ...sandboxArguments, ...rest]
        ]
      : [electron, ['.', ...sandboxArguments, ...process.argv.slice(2)]]
  process.exitCode = spawnSync(command, args, { stdio: 'inherit' }).status ?? 1
} catch (error) {
  console.error((error as Error).message)
  process.exitCode = 1
}
