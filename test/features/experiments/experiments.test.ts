import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readFileSync } from 'node:fs'
import { beforeAll, beforeEach, expect, test, vi } from 'vitest'
import { CLI, parseCsv } from '../../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../../bench/planted-market.ts'
import { shippedExperiments } from '../../../src/main/experiments/shipped'
import { summarise } from '../../../src/main/experiments/summary'
import { variantsOf } from '../../../src/main/experiments/variants'
import { QUICK, TestSandbox, useSandbox } from '../../support/sandbox'

const imported = useSandbox()
const { prices } = plantMarket({ ...MARKETS.linear, stocks: 8, days: 800, strength: 0.3 }, 1, imported.folder)
const LABEL = 'A_b & {c} | 50%'
const MODELS = {
  ours: { settings: { seeds: 1, epochs: 15 } },
  [LABEL]: { preset: 'logistic', settings: { epochs: 3 }, grid: { networkRate: [0.001, 0.01] } }
}
const file = imported.write(
  'e.json',
  JSON.stringify({ name: 'e', datasets: ['m', 'absent'], seeds: 2, models: MODELS })
)
const more = imported.write('more.csv', ['date,ticker,close', '2030-01-02,S000,100'])

let sandbox
let elsewhere
beforeAll(() => void imported.run('import', prices, '--dataset', 'm'))
beforeEach(() => {
  sandbox = new TestSandbox()
  elsewhere = new TestSandbox()
  for (const each of [sandbox, elsewhere]) cpSync(imported.workspace, each.workspace, { recursive: true })
  return () => [sandbox, elsewhere].forEach((each) => each.remove())
})

test('an experiment that is killed goes on, and a cell scores as a run with its seed does', async () => {
  const command = spawn(process.execPath, [CLI, 'experiment', 'run', file, '--workspace', sandbox.workspace])
  await vi.waitUntil(() => sandbox.json('experiment', 'list')[0]?.done, { timeout: 60_000 })
  command.kill('SIGKILL')
  await once(command, 'close')

  const { rows, differences, notes, done } = sandbox.json('experiment', 'run', file)
  expect([done, rows.map(({ seeds }) => seeds)]).toEqual([6, [2, 2]])
  expect(notes).toContain('Left out for not being in the workspace: absent.')
  expect(differences[0].logLoss.interval[1]).toBeLessThan(0)
  const accuracies = ['1', '2'].map((seed) => {
    sandbox.run('train', '--dataset', 'm', '--run', seed, '--seed', seed, '--epochs', '15', '--set', 'seeds=1')
    return sandbox.json('evaluate', seed).test.accuracy
  })
  expect(rows[0].figures.accuracy.mean).toBeCloseTo((accuracies[0] + accuracies[1]) / 2, 12)
})

test('cells run alone merge into the same table, but not over other data', () => {
  const outputs = elsewhere.table('experiment', 'cells', file).map(({ cell }) => {
    elsewhere.run('experiment', 'cell', file, cell, '--out', elsewhere.path(`${cell}.json`))
    return elsewhere.path(`${cell}.json`)
  })
  expect(elsewhere.run('experiment', 'merge', file, ...outputs)).toBe(sandbox.run('experiment', 'run', file))
  sandbox.run('import', more, '--dataset', 'm')
  expect(sandbox.refusal('experiment', 'merge', file, outputs[0])).toMatch(/is from other data/)
})

test('an experiment on other data, stocks or settings is kept beside the earlier ones, and the same one resumes', () => {
  const quick = (name, epochs) => {
    const models = { line: { preset: 'logistic', settings: { epochs } } }
    return sandbox.write(name, JSON.stringify({ name: 'q', datasets: ['m'], seeds: 1, models }))
  }
  const run = (...args) => elsewhere.json('experiment', 'run', ...args)
  const listed = () => elsewhere.json('experiment', 'list').filter(({ name }) => name.startsWith('q'))
  const first = run(quick('2.json', 2))
  const longer = run(quick('3.json', 3))
  expect(elsewhere.json('experiment', 'show', 'q').rows).toEqual(longer.rows)
  expect(elsewhere.json('experiment', 'show', 'q (earlier 1)').rows).toEqual(first.rows)
  expect(run(quick('2.json', 2)).rows).toEqual(first.rows)
  expect(listed()).toHaveLength(2)

  elsewhere.run('import', more, '--dataset', 'm')
  elsewhere.run('experiment', 'cell', quick('2.json', 2), '1', '--out', elsewhere.path('new.cell'))
  expect(elsewhere.run('experiment', 'merge', quick('2.json', 2), elsewhere.path('new.cell'))).toContain(
    'm version 2, all stocks'
  )
  expect(listed().map(({ done, sources: [{ version }] }) => [done, version])).toEqual([
    [1, 2],
    [1, 1],
    [1, 1]
  ])

  const some = ['--dataset', 'm', '--stocks', 's003,S001,S002']
  const { sources, rows } = run(quick('2.json', 2), ...some)
  expect(sources).toEqual([{ dataset: 'm', version: 2, stocks: ['S001', 'S002', 'S003'] }])
  const theirs = readFileSync(prices, 'utf8')
    .split('\n')
    .filter((line, at) => !at || /S00[123]/.test(line))
  elsewhere.run('import', sandbox.write('three.csv', theirs), '--dataset', 'three')
  expect(rows[0].figures).toEqual(run(quick('2.json', 2), '--dataset', 'three').rows[0].figures)
  expect(elsewhere.table('experiment', 'show', 'q on m', '--format', 'csv')[0]).toMatchObject({
    data_version: '2',
    stocks: 'S001 S002 S003'
  })
})

test('labels stay text in every format', () => {
  const models = { [LABEL]: MODELS[LABEL] }
  sandbox.run(
    'experiment',
    'run',
    sandbox.write('e.json', JSON.stringify({ name: 'e', datasets: ['m'], seeds: 1, models }))
  )
  const shown = (format) => sandbox.run('experiment', 'show', 'e', '--format', format)
  expect(shown('latex')).toContain(String.raw`A\_b \& \{c\} $|$ 50\%`)
  expect(shown('markdown')).toContain(String.raw`A\_b \& {c} \| 50%`)
  expect(parseCsv(shown('csv')).map(({ model }) => model)).toContain(LABEL)
})

test('a mistake in the file is named, and a run can be renamed and annotated', () => {
  const wrong = sandbox.write(
    'wrong.json',
    JSON.stringify({ name: 'w', datasets: ['m'], models: { a: { settings: { lags: 0 } } } })
  )
  expect(sandbox.refusal('experiment', 'run', wrong)).toMatch(/at models.a.settings.lags/)
  for (const run of ['1', '2']) sandbox.run('train', '--dataset', 'm', '--run', run, ...QUICK)
  expect(sandbox.json('edit', '1', '--name', 'first', '--note', 'Seed one')).toMatchObject({
    name: 'first',
    note: 'Seed one'
  })
  expect(sandbox.refusal('edit', '2', '--name', 'first')).toMatch(/already a run/)
})

test('the winner of a grid is the best on validation days, even if it is the worst on test days', () => {
  const results = { good: [0.6, [5, 0, 0, 5, 9]], lucky: [0.7, [0, 5, 5, 0, 1]] }
  const cells = Object.keys(results).map((key) => ({ key, dataset: 'd', model: 'm', setting: key }))
  const portfolio = { apv: 1, sharpe: 0 }
  const resultOf = (key) => ({
    validLogLoss: results[key][0],
    days: [1],
    tallies: [results[key][1]],
    paper: portfolio,
    traded: portfolio
  })
  expect(summarise({ models: { m: { published: {} } } }, cells, resultOf).rows).toMatchObject([
    { setting: 'good', figures: { accuracy: { mean: 0 } } }
  ])
})

test("each of the paper's figures in the shipped files belongs to a row", () => {
  const strays = shippedExperiments().flatMap(({ datasets, models }) =>
    Object.values(models).flatMap((model) => {
      const rows = datasets.flatMap(({ name }) =>
        variantsOf(model).map(({ setting }) => (model.sweep ? `${name} ${setting}` : name))
      )
      return Object.keys(model.published).filter((row) => !rows.includes(row))
    })
  )
  expect([shippedExperiments().length, strays]).toEqual([8, []])
})
