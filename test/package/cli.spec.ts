import { execFileSync } from 'node:child_process'
import { expect, test } from '@playwright/test'
import { Sandbox } from '../../bench/harness.ts'

/** As in the user's own shell: their Node, and none of this checkout's settings. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name))),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':')
}

const SOURCES = {
  'npm pack': (sandbox) =>
    sandbox.path(
      execFileSync('npm', ['pack', '--silent', '--pack-destination', sandbox.folder], { encoding: 'utf8', env })
        .trim()
        .split('\n')
        .at(-1)
    ),
  'a git URL': () => `git+file://${process.cwd()}`
}

for (const [name, sourceOf] of Object.entries(SOURCES)) {
  test(`the command, installed from ${name}, runs the demo`, () => {
    const sandbox = new Sandbox()
    const run = (command, ...args) => execFileSync(command, args, { cwd: sandbox.folder, encoding: 'utf8', env })
    console.log(`The user's Node is ${run('node', '--version').trim()}.`)
    run('npm', 'install', '--prefix', sandbox.folder, sourceOf(sandbox))
    expect(run(sandbox.path('node_modules/.bin/causalstock'), 'demo', '--workspace', sandbox.workspace)).toMatch(
      /edges of 2,880 possible are discovered/
    )
    sandbox.remove()
  })
}
