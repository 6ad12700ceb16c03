import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { setTimeout } from 'node:timers/promises'
import { attempt } from 'es-toolkit'
import { beforeAll, expect, test, vi } from 'vitest'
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
async function kill(args, victim, delay) {
  const command = spawn(process.execPath, [CLI, ...args, '--workspace', sandbox.workspace])
  const closed = once(command, 'close')
  await setTimeout(1000 * delay)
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

const importing = (name) => ['import', prices, news, '--dataset', name]
const scoring = (name) => ['score', '--dataset', name, '--words']
const training = (run) => ['train', '--dataset', 'whole', '--run', run, ...QUICKLY]
const statusOf = (run) => sandbox.json('runs').find(({ name }) => name === run)?.status

/** What is left alone is both the result to come to, and the measure of when to kill. */
const seconds = {}
beforeAll(() => {
  seconds.importing = secondsOf(importing('whole'))
  seconds.scoring = secondsOf(scoring('whole'))
  seconds.training = secondsOf(training('whole'))
}, 300_000)

test('an import that is killed at any moment is all or nothing', async () => {
  const random = Random.seeded(1)
  const sizes = []
  for (const [round, victim] of VICTIMS.entries()) {
    await kill(importing(`killed ${round}`), victim, (seconds.importing * (round + random.uniform())) / VICTIMS.length)
    const found = sandbox.json('datasets').find(({ name }) => name === `killed ${round}`)
    sizes.push(found ? found.prices + found.news : 0)
  }
  expect(sizes).toContain(0)
  expect(sizes.filter((size) => size !== 0 && size !== 85_000)).toEqual([])
  expect(sandbox.json(...importing('killed 3'))).toMatchObject({ version: 1, prices: 45_000, news: 40_000 })
})

test('scoring that is killed again and again ends as if it never had been', async () => {
  const random = Random.seeded(2)
  sandbox.run(...importing('paused'))
  for (const victim of VICTIMS.slice(2))
    await kill(scoring('paused'), victim, seconds.scoring * random.uniform(0.3, 0.6))
  sandbox.run(...scoring('paused'))
  expect(sandbox.run('export', 'scores', '--dataset', 'paused')).toBe(
    sandbox.run('export', 'scores', '--dataset', 'whole')
  )
})

test('training and walking forward that are killed again and again end as if they never had been', async () => {
  const random = Random.seeded(3)
  const statuses = []
  for (const victim of VICTIMS) {
    const status = statusOf('killed')
    statuses.push(status)
    if (status !== 'trained')
      await kill(
        status ? ['resume', 'killed'] : training('killed'),
        victim,
        seconds.training * random.uniform(0.2, 0.6)
      )
  }
  if (statusOf('killed') !== 'trained') sandbox.run('resume', 'killed')
  expect(statuses).toContain('interrupted')
  for (const output of [['graph'], ['predict', '--from', '2012-01-02']])
    expect(sandbox.run(...output, 'killed')).toBe(sandbox.run(...output, 'whole'))
})

test('a run whose helper is killed is interrupted, and resumes to the same result', async ({ skip }) => {
  skip(availableParallelism() < 2, 'this machine cannot train on two cores')
  const command = spawn(process.execPath, [CLI, ...training('helped'), '--workspace', sandbox.workspace])
  const closed = once(command, 'close')
  process.kill(await vi.waitUntil(() => workersOf(command.pid).flatMap(workersOf)[0], { timeout: 20_000 }), 'SIGKILL')
  await closed
  expect(statusOf('helped')).toBe('interrupted')
  sandbox.run('resume', 'helped')
  expect(sandbox.run('graph', 'helped')).toBe(sandbox.run('graph', 'whole'))
})
