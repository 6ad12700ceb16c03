#!/usr/bin/env node
// Starts the command line on the bundled Node, since the user's own may be too old for it.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const require = createRequire(import.meta.url)
const bundled = require('node/package.json')
const cli = require.resolve('#cli')

if (process.versions.node === bundled.version) await import('#cli')
else {
  const node = join(dirname(require.resolve('node/package.json')), bundled.bin.node)
  const { status } = spawnSync(node, [cli, ...process.argv.slice(2)], { stdio: 'inherit' })
  process.exitCode = status ?? 1
}
