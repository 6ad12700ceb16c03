import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { hasArchive } from '../../../bench/harness.ts'
import { PRICE_FEATURES } from '../../../src/main/dataset/features'
import { readDelivery } from '../../../src/main/importing/delivery'
import { Notes } from '../../../src/main/importing/notes'
import { buildMarket } from '../../../src/main/market/market'
import { useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const needs = (archive, { skip }) => skip(!hasArchive(archive), `${archive}.tar.xz is absent: see docs/performance.md`)

test.for([
  ['acl18', { stocks: 88, count: 3720, riseShare: 0.5129, everyStock: 1.056 }],
  ['kdd17', { stocks: 50, count: 7398, riseShare: 0.5285 }]
])('%s, as published, runs with both presets and shows no leak', async ([name, facts], context) => {
  needs(name, context)
  expect(sandbox.json('import', sandbox.unpack(name), '--dataset', name, '--benchmark', name).stocks).toBe(facts.stocks)
  for (const options of [
    ['--preset', 'default'],
    ['--preset', 'paper', '--epochs', '1']
  ]) {
    const run = name + options[1]
    sandbox.run('train', '--dataset', name, '--run', run, ...options)
    const { test: scores } = sandbox.json('evaluate', run)
    expect(scores).toMatchObject({ count: facts.count, riseShare: expect.closeTo(facts.riseShare, 4) })
    expect(scores.accuracy).toBeLessThan(0.58)
    expect(sandbox.table('graph', run)).toHaveLength(5 * facts.stocks ** 2)
    expect(sandbox.table('predict', run)).toHaveLength(facts.stocks)
    const { market, values } = sandbox.json('backtest', run, '--paper')
    expect(values).toHaveLength(scores.days)
    if (facts.everyStock) expect(market.apv).toBeCloseTo(facts.everyStock, 3)
  }
})

test('the eleven features equal those published with KDD17', async (context) => {
  needs('kdd17', context)
  const folder = sandbox.unpack('kdd17')
  for (const ticker of ['AAPL', 'KO', 'XOM']) {
    const { prices } = await readDelivery([`${folder}/price_long_50/${ticker}.csv`], {}, new Notes())
    const market = buildMarket([{ ticker, exchange: 'new-york' }], [prices.get(ticker)])
    const ours = PRICE_FEATURES.eleven.map((feature) => feature(market, 0))
    const published = readFileSync(`${folder}/ourpped/${ticker}.csv`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(',').map(Number))
    const gaps = published.flatMap((row, day) =>
      row[0] === -123321 ? [] : ours.map((feature, index) => Math.abs(100 * feature[day] - row[index]))
    )
    expect(gaps.length).toBeGreaterThan(27_000)
    expect(Math.max(...gaps)).toBeLessThan(1e-5)
  }
})
