import { execFile } from 'node:child_process'
import { existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { CLI } from '../../../bench/harness.ts'
import { eachInSandbox, filesIn } from '../../support/workspaces'

let sandbox
eachInSandbox((fresh) => {
  sandbox = fresh
  sandbox.copyIn(1)
})

const fileOf = (name) => sandbox.path(`workspace/runs/1/${name}.safetensors`)

/** An explanation needs the fit, and has to come to the forecast that the run stored. */
function expectConverted() {
  const [top] = sandbox.table('predict', 'first')
  expect(sandbox.json('explain', 'first', top.ticker).probability).toBeCloseTo(Number(top.probability), 5)
  expect(filesIn(sandbox.workspace).filter((name) => name.endsWith('partial'))).toEqual([])
}

/** Makes the saving of a fit run these statements instead, in whichever process. */
function withFault(statements, command) {
  const fault = sandbox.write('fault.cjs', [
    "const fs = require('node:fs'), { renameSync } = fs",
    `fs.renameSync = (from, to) => { if (!to.endsWith('fit.safetensors')) return renameSync(from, to); ${statements} }`,
    "require('node:module').syncBuiltinESMExports()"
  ])
  return sandbox.shell(`NODE_OPTIONS='--require ${fault}' causalstock ${command}`)
}

test('any command converts a run of format 1, once, and from then on a lost fit is damage', () => {
  sandbox.run('datasets')
  const { ino } = statSync(fileOf('fit'))
  expectConverted()
  expect(statSync(fileOf('fit')).ino).toBe(ino)

  rmSync(fileOf('fit'))
  expect(sandbox.refusal('explain', 'first', 'S000')).toMatch(/"first" cannot be used.*fit.safetensors is missing/)
  expect(sandbox.attempt('backup', sandbox.path('backup')).stderr).toMatch(/fit.safetensors is missing/)
  expect(existsSync(fileOf('fit'))).toBe(false)
})

test.each([
  ['before', "process.kill(process.pid, 'SIGKILL')"],
  ['after', "renameSync(from, to); process.kill(process.pid, 'SIGKILL')"]
])('a conversion that is killed just %s its file is saved is finished by the next command', (_, statements) => {
  expect(withFault(statements, 'datasets').stderr).toMatch(/"first" could not be brought up to date.*SIGKILL/)
  expectConverted()
})

test('with no room for the fit, all else works, and the run says why it cannot yet', () => {
  const full = "throw Object.assign(new Error(), { code: 'ENOSPC' })"
  const backup = withFault(full, 'backup backup')
  expect([backup.status, backup.stderr]).toEqual([0, expect.stringMatching(/^Warning: .*The disk is full[^\n]*\n$/)])
  expect(withFault(full, 'explain first S000').stderr).toMatch(/Error: .*not been brought up to date.*free some space/)
  sandbox.run('restore', sandbox.path('backup'))
  expectConverted()
})

test('a run that lacks its weights waits quietly, and is converted once they are back', () => {
  renameSync(fileOf('weights-0'), sandbox.path('kept'))
  expect(sandbox.refusal('explain', 'first', 'S000')).toMatch(/weights-0.safetensors is missing/)
  renameSync(sandbox.path('kept'), fileOf('weights-0'))
  expectConverted()
})

test('two commands may convert at once, and going back to format 1 and on again keeps the fit', async () => {
  const start = () => promisify(execFile)(process.execPath, [CLI, 'runs', '--workspace', sandbox.workspace])
  expect((await Promise.all([start(), start()])).map(({ stderr }) => stderr)).toEqual(['', ''])
  const fit = readFileSync(fileOf('fit'))
  expect(sandbox.run('downgrade')).toMatch(/back in format 1/)
  expectConverted()
  expect(readFileSync(fileOf('fit')).equals(fit)).toBe(true)
})
