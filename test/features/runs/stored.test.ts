import { spawnSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { beforeEach, expect, test } from 'vitest'
import { CLI, keyOf } from '../../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../../bench/planted-market.ts'
import { QUICK, TestSandbox } from '../../support/sandbox'

let sandbox
beforeEach(() => {
  sandbox = new TestSandbox()
  cpSync('test/fixtures/workspaces/format-4/workspace', sandbox.workspace, { recursive: true })
  return () => sandbox.remove()
})
const discoveredIn = (run) => sandbox.table('graph', run).filter(({ discovered }) => discovered === 'true')

test('a run of an earlier version shows no edge as discovered until it is weighed again, and keeps its forecasts', () => {
  const forecasts = sandbox.run('predict', 'first')
  expect(discoveredIn('first')).toEqual([])
  expect(sandbox.attempt('graph', 'first').stderr).toMatch(/weighed by an earlier version.*`weigh`/)

  const { discoveredEdges } = sandbox.json('weigh', 'first')
  expect(discoveredIn('first')).toHaveLength(discoveredEdges)
  expect(discoveredIn('first').map(keyOf)).toContain('S000,S001,1')
  expect(sandbox.run('predict', 'first')).toBe(forecasts)
})

function train(dataset, run, ...options) {
  const { prices } = plantMarket({ ...MARKETS.linear, stocks: 5, days: 400 }, 1, sandbox.path(dataset))
  sandbox.run('import', prices, '--dataset', dataset)
  return ['train', '--dataset', dataset, '--run', run, ...QUICK, ...options]
}

test('a fault after training keeps the trained models, and resuming gives what an unbroken run does', () => {
  const fault = sandbox.write('fault.cjs', [
    "const fs = require('node:fs'), { renameSync } = fs",
    "fs.renameSync = (from, to) => { if (to.endsWith('results.safetensors')) throw new Error('A fault.'); renameSync(from, to) }",
    "require('node:module').syncBuiltinESMExports()"
  ])
  const broken = spawnSync(process.execPath, [CLI, ...train('small', 'broken'), '--workspace', sandbox.workspace], {
    encoding: 'utf8',
    env: { ...process.env, NODE_OPTIONS: `--require ${fault}` }
  })
  expect(broken.stderr).toMatch(/A fault\. The trained models are kept: resume "broken"/)

  // No step is timed, since none is trained.
  expect(sandbox.json('resume', 'broken')).toMatchObject({ status: 'trained', medianStepMs: null })
  sandbox.run(...train('small', 'whole'))
  for (const output of ['graph', 'predict']) expect(sandbox.run(output, 'broken')).toBe(sandbox.run(output, 'whole'))
})

test('runs on different stocks are not compared as like for like', () => {
  sandbox.run(...train('subsets', 'all'))
  sandbox.run(...train('subsets', 'some', '--stocks', 'S000,S001,S002'))
  expect(sandbox.json('compare', 'all', 'some').caveat).toMatch(/different stocks, so .* not like for like/)
  expect(sandbox.run('runs')).toMatch(/some: subsets, 3 stocks/)
  expect(sandbox.json('compare', 'all', 'all').caveat).toBeNull()
})

test("a journal's entries keep their day when the import that they rest on is undone", () => {
  const entries = () => sandbox.table('journal', '--dataset', 'market').map(({ date, in_time }) => [date, in_time])
  const before = entries()
  while (sandbox.json('datasets').find(({ name }) => name === 'market').prices)
    sandbox.run('undo', '--dataset', 'market')
  expect(before).not.toEqual([])
  expect(entries()).toEqual(before)
})
