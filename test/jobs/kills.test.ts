import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { setTimeout } from 'node:timers/promises'
import { attempt } from 'es-toolkit'
import { expect, test, vi } from 'vitest'
import { CLI } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { Random } from '../../src/main/numerics/random'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const { prices } = plantMarket({ ...MARKETS.linear, stocks: 30, days: 1500 }, 1, sandbox.folder)
const items = Array.from(
  { length: 40_000 },
  (_, index) => `${1_330_000_000 + 3000 * index},S00${index % 9},Profit up ${index}`
)
const news = sandbox.write('news.csv', ['published,ticker,headline', ...items])

const workersOf = (pid) =>
  (attempt(() => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'))[1] ?? '')
    .split(' ')
    .filter(Boolean)
    .map(Number)

function secondsOf(args) {
  const began = performance.now()
  sandbox.run(...args)
  return (performance.now() - began) / 1000
}

/** Kills the command or its worker some seconds in, and waits until neither is left. */
async function kill(args, victim, seconds) {
  const command = spawn(process.execPath, [CLI, ...args, '--workspace', sandbox.workspace])
  const closed = once(command, 'close')
  await setTimeout(1000 * seconds)
  const workers = command.exitCode === null ? workersOf(command.pid) : []
  const helpers = workers.flatMap(workersOf)
  if (victim === 'command') command.kill('SIGKILL')
  else for (const worker of workers) process.kill(worker, 'SIGKILL')
  await closed
  await vi.waitUntil(() => ![...workers, ...helpers].some((worker) => existsSync(`/proc/${worker}/exe`)), {
    timeout: 5000
  })
}

const QUICKLY = ['--set', 'patience=3', '--set', 'seeds=2', '--set', 'decoys=1', '--walk', '300']
const VICTIMS = ['worker', 'command', 'worker', 'command', 'worker', 'command']

test('an import that is killed at any moment is all or nothing', async () => {
  const random = Random.seeded(1)
  const importing = (name) => ['import', prices, news, '--dataset', name]
  const seconds = secondsOf(importing('whole'))
  const sizes = []
  for (const [round, victim] of VICTIMS.entries()) {
    await kill(importing(`killed ${round}`), victim, (seconds * (round + random.uniform())) / VICTIMS.length)
    const found = sandbox.json('datasets').find(({ name }) => name === `killed ${round}`)
    sizes.push(found ? found.prices + found.news : 0)
  }
  expect(sizes).toContain(0)
  expect(sizes.filter((size) => size !== 0 && size !== 85_000)).toEqual([])
  expect(sandbox.json(...importing('killed 3'))).toMatchObject({ version: 1, prices: 45_000, news: 40_000 })
})

test('scoring that is killed again and again ends as if it never had been', async () => {
  const random = Random.seeded(2)
  const scoring = (name) => ['score', '--dataset', name, '--words']
  const seconds = secondsOf(scoring('whole'))
  for (const victim of VICTIMS.slice(2)) await kill(scoring('killed 3'), victim, seconds * random.uniform(0.3, 0.6))
  sandbox.run(...scoring('killed 3'))
  expect(sandbox.run('export', 'scores', '--dataset', 'killed 3')).toBe(
    sandbox.run('export', 'scores', '--dataset', 'whole')
  )
})

test('training and walking forward that are killed again and again end as if they never had been', async () => {
  const random = Random.seeded(3)
  const training = (run) => ['train', '--dataset', 'whole', '--run', run, ...QUICKLY]
  const seconds = secondsOf(training('whole'))
  const statuses = []
  for (const victim of VICTIMS) {
    const status = sandbox.json('runs').find(({ name }) => name === 'killed')?.status
    statuses.push(status)
    if (status !== 'trained')
      await kill(status ? ['resume', 'killed'] : training('killed'), victim, seconds * random.uniform(0.2, 0.6))
  }
  if (sandbox.json('runs')[0].status !== 'trained') sandbox.run('resume', 'killed')
  expect(statuses).toContain('interrupted')
  for (const output of [['graph'], ['predict', '--from', '2012-01-02']])
    expect(sandbox.run(...output, 'killed')).toBe(sandbox.run(...output, 'whole'))
})

test.skipIf(availableParallelism() < 2)(
  'a run whose helper is killed is interrupted, and resumes to the same result',
  async () => {
    const training = ['train', '--dataset', 'whole', '--run', 'helped', ...QUICKLY]
    const command = spawn(process.execPath, [CLI, ...training, '--workspace', sandbox.workspace])
    const closed = once(command, 'close')
    process.kill(await vi.waitUntil(() => workersOf(command.pid).flatMap(workersOf)[0], { timeout: 20_000 }), 'SIGKILL')
    await closed
    expect(sandbox.json('runs').find(({ name }) => name === 'helped').status).toBe('interrupted')
    sandbox.run('resume', 'helped')
    expect(sandbox.run('graph', 'helped')).toBe(sandbox.run('graph', 'whole'))
  }
)
