import { copyFileSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { hasArchive } from '../../../bench/harness.ts'
import { PRICE_FEATURES } from '../../../src/main/dataset/features'
import { readDelivery } from '../../../src/main/importing/delivery'
import { Notes } from '../../../src/main/importing/notes'
import { buildMarket } from '../../../src/main/market/market'
import { Random } from '../../../src/main/numerics/random'
import { QUICK, TINY_PAPER, useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const needs = (archive, { skip }) => skip(!hasArchive(archive), `${archive}.tar.xz is absent: see docs/performance.md`)

test.for([
  ['acl18', { stocks: 88, count: 3720, riseShare: 0.5129, everyStock: 1.056 }],
  ['kdd17', { stocks: 50, count: 7398, riseShare: 0.5285 }]
])('%s, as published, runs with both presets', async ([name, facts], context) => {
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
    expect(sandbox.table('graph', run)).toHaveLength(5 * facts.stocks ** 2)
    expect(sandbox.table('predict', run)).toHaveLength(facts.stocks)
    const { market, values } = sandbox.json('backtest', run, '--paper')
    expect(values).toHaveLength(scores.days)
    if (facts.everyStock) expect(market.apv).toBeCloseTo(facts.everyStock, 3)
  }
})

/** Moves each day's prices and volume in the published files by up to 2%, from a date on. */
function rewriteFrom(date, folder) {
  const random = Random.seeded(1)
  for (const file of globSync(`${folder}/*.csv`)) {
    const [header, ...rows] = readFileSync(file, 'utf8').trim().split('\n')
    const rewritten = rows.map((row) => {
      const [day, ...figures] = row.split(',')
      const factor = random.uniform(0.98, 1.02)
      return Date.parse(`${day} UTC`) < Date.parse(date)
        ? row
        : [day, ...figures.map((each) => each * factor || each)].join()
    })
    writeFileSync(file, [header, ...rewritten].join('\n'))
  }
}

test.for([
  ['acl18', 'price/raw', '2015-10-01', '2015-10-02'],
  ['kdd17', 'price_long_50', '2016-01-04', '2016-01-05']
])(
  "on %s, no test day's price reaches the forecast for the first of them",
  async ([name, prices, first, second], context) => {
    needs(name, context)
    // A folder of its own, since the files are rewritten.
    const folder = sandbox.path(`${name}-copy`)
    mkdirSync(`${folder}/${prices}`, { recursive: true })
    const published = sandbox.unpack(name)
    for (const ticker of ['AAPL', 'AMZN', 'GE', 'JNJ', 'KO', 'XOM'])
      copyFileSync(`${published}/${prices}/${ticker}.csv`, `${folder}/${prices}/${ticker}.csv`)

    /** Features, scaling, training, early stopping and calibration all lie between the prices and these. */
    function forecastsFrom(dataset) {
      sandbox.run('import', folder, '--dataset', dataset, '--benchmark', name)
      return [QUICK, TINY_PAPER].map((options, preset) => {
        const run = `${dataset}-${preset}`
        expect(sandbox.json('train', '--dataset', dataset, '--run', run, ...options).split.test.from).toBe(first)
        return Object.groupBy(sandbox.table('predict', run, '--from', first, '--to', second), ({ date }) => date)
      })
    }
    const real = forecastsFrom(`${name}-real`)
    rewriteFrom(first, `${folder}/${prices}`)
    for (const [preset, other] of forecastsFrom(`${name}-other`).entries()) {
      expect(other[first]).toEqual(real[preset][first])
      expect(other[second]).not.toEqual(real[preset][second])
    }
  }
)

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
