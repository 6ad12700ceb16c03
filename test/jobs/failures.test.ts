import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { beforeAll, expect, test, vi } from 'vitest'
import { CLI } from '../../bench/harness.ts'
import { MARKETS, plantMarket, weekdays } from '../../bench/planted-market.ts'
import { QUICK, useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const { prices } = plantMarket({ ...MARKETS.linear, stocks: 8, days: 600 }, 1, sandbox.folder)
const runFiles = () => readdirSync(join(sandbox.workspace, 'runs'), { recursive: true }).sort()

/** Every row and file but the log of jobs. */
function contents() {
  const db = new Database(join(sandbox.workspace, 'workspace.sqlite'))
  const tables = db
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('jobs', 'sqlite_sequence')")
    .pluck()
    .all()
  const rows = tables.map((table) => db.prepare(`SELECT * FROM ${table}`).all())
  db.close()
  return JSON.stringify([rows, runFiles()])
}

beforeAll(() => {
  sandbox.run('import', prices, '--dataset', 'market')
  sandbox.run(
    'import',
    sandbox.write('short.csv', ['date,close', ...weekdays(30).map((date, day) => `${date},${100 + day}`)]),
    '--dataset',
    'short'
  )
  sandbox.run('train', '--dataset', 'market', '--run', 'kept', ...QUICK)
})

const training = (...options) => ['train', '--dataset', 'market', '--run', 'new', ...options]
const good = () => sandbox.write('good.csv', ['date,ticker,close', '2020-01-02,NEW,5'])

test.each([
  [
    'a malformed file after a good one',
    () => ['import', good(), sandbox.write('bad.csv', ['date,close', '2020-01-02,"1']), '--dataset', 'market'],
    /bad.csv, line 2: a quotation mark/
  ],
  [
    'an ambiguous date',
    () => ['import', sandbox.write('X.csv', ['date,close', '02/04/2024,1']), '--dataset', 'fresh'],
    /Use --date-order dmy\|mdy/
  ],
  ['a missing file', () => ['import', sandbox.path('nowhere.csv'), '--dataset', 'fresh'], /nowhere.csv does not exist/],
  [
    'too few days',
    () => ['train', '--dataset', 'short', '--run', 'new'],
    /training period has 24 trading days and needs at least 60/
  ],
  [
    'an empty split',
    () => training('--valid-from', '2013-06-01', '--test-from', '2030-01-01'),
    /test period has 0 trading days/
  ],
  ['a loss that turns NaN', () => training('--set', 'networkRate=1e30'), /loss became (NaN|Infinity) in epoch 1/],
  ['an unknown setting', () => training('--set', 'depth=3'), /depth/],
  [
    'a model that cannot fit',
    () => training('--preset', 'paper', '--set', 'hidden=100000'),
    /needs about .* GB of memory/
  ],
  ['a taken name', () => ['train', '--dataset', 'market', '--run', 'kept'], /already a run named "kept"/],
  ['an unknown prior', () => training('--prior', 'none'), /no prior named "none"/],
  ['an unknown run', () => ['evaluate', 'lost'], /no run named "lost". The workspace has: .*kept/],
  [
    'days that cannot be forecast',
    () => ['predict', 'kept', '--from', '2030-01-01'],
    /can forecast from 2012-01-02 to 2014-04-21/
  ],
  [
    'a folder that is not there',
    () => ['report', 'kept', '--out', sandbox.path('no/report.html')],
    /could not be written/
  ]
])('%s gives one message and leaves the workspace as it was', (_, command, message) => {
  const before = contents()
  expect(sandbox.refusal(...command())).toMatch(message)
  expect(contents() === before).toBe(true)
})

test.skipIf(process.platform !== 'linux').each(['worker', 'command'])(
  'after its %s is killed, a run resumes to the same result',
  async (victim) => {
    // Long enough for a checkpoint, which comes after a second.
    const settings = ['epochs=400', 'patience=400', 'seeds=1', 'decoys=1']
    const options = ['--dataset', 'market', ...settings.flatMap((setting) => ['--set', setting])]
    const command = spawn(process.execPath, [
      CLI,
      'train',
      '--run',
      victim,
      ...options,
      '--workspace',
      sandbox.workspace
    ])
    await vi.waitUntil(() => runFiles().some((file) => /checkpoint-\d.safetensors$/.test(file)), {
      timeout: 60_000,
      interval: 10
    })
    const worker = Number(readFileSync(`/proc/${command.pid}/task/${command.pid}/children`, 'utf8'))
    process.kill(victim === 'worker' ? worker : command.pid, 'SIGKILL')
    await once(command, 'close')
    await vi.waitUntil(() => !existsSync(`/proc/${worker}/exe`), { timeout: 5000 })

    expect(sandbox.refusal('evaluate', victim)).toMatch(/was interrupted. Resume it/)
    sandbox.run('resume', victim)
    sandbox.run('train', '--run', `${victim}-whole`, ...options)
    for (const output of ['graph', 'predict'])
      expect(sandbox.run(output, victim)).toBe(sandbox.run(output, `${victim}-whole`))
    expect(runFiles().filter((file) => file.includes('checkpoint'))).toEqual([])
  }
)
