import { execFile, spawnSync } from 'node:child_process'
import {
  chmodSync,
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  writeSync
} from 'node:fs'
import { promisify } from 'node:util'
import { omit } from 'es-toolkit'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { CLI, parseCsv } from '../../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../../bench/planted-market.ts'
import { openStore } from '../../../src/main/store/database'
import { MIGRATIONS } from '../../../src/main/store/migrations'
import { QUICK, TestSandbox } from '../../support/sandbox'

/** Each has a workspace as that format's version wrote it, and what its commands printed then. Never regenerate one. */
const FIXTURES = 'test/fixtures/workspaces'
const NEWEST = `${FIXTURES}/${readdirSync(FIXTURES).sort().at(-1)}`

let sandbox
beforeEach(() => (sandbox = new TestSandbox()))
afterEach(() => sandbox.remove())

const copyIn = (fixture = NEWEST) => cpSync(`${fixture}/workspace`, sandbox.workspace, { recursive: true })
const database = () => sandbox.path('workspace/workspace.sqlite')
const cli = (args, options) => spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', ...options })
const prices = (stocks) => plantMarket({ ...MARKETS.linear, stocks, days: 1000 }, 1, sandbox.path('planted')).prices

/** These depend on the test that discovers edges, which an older run has yet to be given. */
const VERDICTS = ['discovered', 'stability', 'false_rate', 'trend']

function expectWhole(fixture = NEWEST, run = (...args) => sandbox.run(...args)) {
  for (const [command, printed] of Object.entries(JSON.parse(readFileSync(`${fixture}/printed.json`, 'utf8')))) {
    const rows = parseCsv(printed).map((row) => (command.startsWith('graph') ? omit(row, VERDICTS) : row))
    expect(parseCsv(run(...command.split(' '))), command).toMatchObject(rows)
  }
}

describe.each(readdirSync(FIXTURES))('a workspace of %s', (name) => {
  test('opens whole, after a backup if it is older, and goes on working', () => {
    const format = Number(name.split('-')[1])
    copyIn(`${FIXTURES}/${name}`)
    expectWhole(`${FIXTURES}/${name}`)
    expect(existsSync(sandbox.path(`workspace/backups/${name}.sqlite`))).toBe(format < MIGRATIONS.length)

    const [top] = sandbox.table('predict', 'first')
    expect(sandbox.json('explain', 'first', top.ticker).probability).toBeCloseTo(Number(top.probability), 5)
    sandbox.run('retrain', 'first', '--prior', 'beliefs', '--run', 'again')
    expect(sandbox.json('evaluate', 'again').test.count).toBe(sandbox.json('evaluate', 'first').test.count)
  })
})

test('a damaged database is named and left alone, and a backup brings everything back', () => {
  copyIn()
  sandbox.run('backup', sandbox.path('backup'))
  expect(sandbox.refusal('backup', sandbox.path('backup'))).toMatch(/is not empty/)
  const file = openSync(database(), 'r+')
  writeSync(file, Buffer.alloc(statSync(database()).size - 200, 7), 0, undefined, 200)
  closeSync(file)
  const damaged = readFileSync(database())
  expect(sandbox.refusal('datasets')).toMatch(/damaged.*Restore a backup/)
  expect(sandbox.refusal('restore', sandbox.folder)).toMatch(/holds no backup/)

  cpSync(database(), sandbox.path('bare/workspace.sqlite'))
  expect(sandbox.refusal('restore', sandbox.path('bare'))).toMatch(/The backup in .* is damaged/)

  const kept = /is in (.*)\.\n/.exec(sandbox.run('restore', sandbox.path('backup')))[1]
  expect(readFileSync(`${kept}/workspace.sqlite`).equals(damaged)).toBe(true)
  expectWhole()
})

test('the default workspace is found again after a move, which waits until nothing has it open', () => {
  const home = sandbox.path('home/CausalStock/workspace')
  const target = sandbox.path('elsewhere')
  const env = { ...process.env, XDG_DATA_HOME: sandbox.path('home') }
  cpSync(`${NEWEST}/workspace`, home, { recursive: true })
  const report = sandbox.write('home/CausalStock/workspace/report.html', 'Mine')
  const { db } = openStore(home)
  db.prepare('SELECT 1 FROM datasets').get()
  expect(cli(['move', target], { env }).stderr).toMatch(/open in another window/)
  db.close()
  expect(cli(['move', target], { env }).status).toBe(0)
  expectWhole(NEWEST, (...args) => cli(args, { env }).stdout)
  expect([existsSync(`${home}/workspace.sqlite`), existsSync(report)]).toEqual([false, true])
})

test('deleting a data set asks first, frees its space and spares the others', () => {
  copyIn()
  sandbox.run('import', prices(60), '--dataset', 'large')
  sandbox.run('train', '--dataset', 'large', '--run', 'large', ...QUICK, '--epochs', '1')
  const size = statSync(database()).size
  const runs = readdirSync(sandbox.path('workspace/runs')).length
  expect(sandbox.refusal('delete-dataset', 'large')).toMatch(/for good. Use --yes/)
  sandbox.run('delete-dataset', 'large', '--yes')
  expect(statSync(database()).size).toBeLessThan(size / 5)
  expect(readdirSync(sandbox.path('workspace/runs'))).toHaveLength(runs - 1)
  expectWhole()
})

test('with no room to write, an import changes nothing and a run waits to be resumed', () => {
  copyIn()
  const cramped = (...args) =>
    spawnSync(
      'bash',
      ['-c', 'ulimit -f 500; exec "$@"', '-', process.execPath, CLI, ...args, '--workspace', sandbox.workspace],
      { encoding: 'utf8' }
    )
  expect(cramped('import', prices(100), '--dataset', 'large').stderr).toMatch(/The disk is full/)
  expectWhole()
  expect(sandbox.json('datasets')).toHaveLength(1)

  sandbox.run('import', prices(100), '--dataset', 'large')
  expect(cramped('train', '--dataset', 'large', '--run', 'large', ...QUICK, '--epochs', '1').stderr).toMatch(
    /The disk is full/
  )
  expect(sandbox.json('resume', 'large').status).toBe('trained')
})

test('a read-only folder gives one clear message', () => {
  mkdirSync(sandbox.workspace, { mode: 0o555 })
  chmodSync(sandbox.folder, 0o755)
  // Root may write anywhere, so the command runs as nobody.
  const { stderr } = cli(['datasets', '--workspace', sandbox.workspace], process.getuid() ? {} : { uid: 65_534 })
  expect(stderr).toMatch(/^Error: .*read-only or not yours.*\n$/)
})

test('commands at the same time all finish', async () => {
  copyIn()
  const file = prices(10)
  const start = (...args) => promisify(execFile)(process.execPath, [CLI, ...args, '--workspace', sandbox.workspace])
  await Promise.all([
    ...['a', 'a', 'b'].map((name) => start('import', file, '--dataset', name)),
    start('train', '--dataset', 'market', '--run', 'beside', ...QUICK)
  ])
  expect(
    sandbox
      .json('datasets')
      .filter(({ prices }) => prices === 10_000)
      .map(({ version }) => version)
  ).toEqual([1, 1])
  expectWhole()
})
