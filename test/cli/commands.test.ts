import { readFileSync } from 'node:fs'
import { beforeAll, describe, expect, test } from 'vitest'
import { readCsv } from '../../bench/harness.ts'
import { MARKETS, plantMarket, ticker } from '../../bench/planted-market.ts'
import { QUICK, TINY_PAPER, useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const { prices, dates } = plantMarket({ ...MARKETS.linear, stocks: 6, days: 500, strength: 0.4 }, 1, sandbox.folder)
const train = (run, ...options) => sandbox.json('train', '--dataset', 'market', '--run', run, ...options)

beforeAll(() => {
  sandbox.run('import', prices, '--dataset', 'market')
  train('first', ...QUICK)
})

test('the demo finds the graph of its sample market and says that it is simulated', () => {
  const { dataset, edges, report } = sandbox.json('demo')
  expect(edges.filter(({ real }) => real).length).toBeGreaterThan(25)
  expect(readFileSync(report, 'utf8')).toMatch(/<h1>demo \(simulated market\)<\/h1>[^]*<svg[^]*<svg/)
  expect(sandbox.run('backtest', 'demo')).toContain('This market is simulated.')

  expect(sandbox.refusal('import', prices, '--dataset', dataset)).toMatch(/holds simulated data/)
})

test('prices come out as they went in, and importing them again changes nothing', () => {
  const numeric = (rows) =>
    rows.map(({ date, ticker, ...figures }) => [date, ticker, ...Object.values(figures).map(Number)])
  expect(numeric(sandbox.table('export', 'prices', '--dataset', 'market'))).toEqual(numeric(readCsv(prices)))
  const { version } = sandbox.json('datasets').find(({ name }) => name === 'market')
  expect(sandbox.json('import', prices, '--dataset', 'market')).toMatchObject({ version, prices: 3000 })
})

test('a seed gives the same result again, and another seed does not', () => {
  const resultOf = (run) => sandbox.run('graph', run) + sandbox.run('predict', run, '--from', dates[0])
  expect(train('again', ...QUICK).medianStepMs).toBeGreaterThan(0)
  train('other', '--seed', '2', ...QUICK)
  expect(resultOf('again')).toBe(resultOf('first'))
  expect(resultOf('other')).not.toBe(resultOf('first'))
})

test('evaluate and backtest can be worked out from what predict and export print', () => {
  const closes = new Map(readCsv(prices).map((row) => [row.date + row.ticker, Number(row.adj_close)]))
  const moveOf = ({ date, ticker }) =>
    closes.get(date + ticker) / closes.get(dates[dates.indexOf(date) - 1] + ticker) - 1
  const forecasts = sandbox.table('predict', 'first', '--from', dates[450], '--to', dates[499])
  const right = forecasts.filter((row) => row.probability > 0.5 === moveOf(row) > 0)
  expect(sandbox.json('evaluate', 'first').test).toMatchObject({ count: 300, accuracy: right.length / 300 })

  const days = [...Map.groupBy(forecasts, ({ date }) => date).values()]
  const apv = days.reduce(
    (value, rows) => value * (1 + rows.slice(0, 3).reduce((sum, row) => sum + moveOf(row) / 3, 0)),
    1
  )
  expect(sandbox.json('backtest', 'first', '--paper').apv).toBeCloseTo(apv, 10)
  expect(sandbox.json('backtest', 'first').apv).toBeLessThan(sandbox.json('backtest', 'first', '--cost-bps', '0').apv)
})

test("the paper's preset runs on closes alone, and says that it discovers nothing", () => {
  const closes = readCsv(prices).map(({ date, ticker, close }) => [date, ticker, close].join())
  sandbox.run('import', sandbox.write('closes.csv', ['date,ticker,close', ...closes]), '--dataset', 'closes')
  sandbox.run('train', '--dataset', 'closes', '--run', 'paper', ...TINY_PAPER)
  expect(sandbox.table('predict', 'paper').map(({ date }) => date)).toEqual(new Array(6).fill('2013-12-02'))
  expect(sandbox.attempt('graph', 'paper').stderr).toMatch(/No edge is discovered, because/)
  expect(sandbox.table('export', 'prices', '--dataset', 'closes')[0]).toMatchObject({
    open: '',
    adj_close: '',
    volume: ''
  })
})

test('market values imported after training are set against outgoing strength', () => {
  const { stocks, spearman } = sandbox.json('leaders', 'first')
  expect(spearman).toBeNull()
  sandbox.run(
    'import',
    sandbox.write('values.csv', [
      'ticker,market value',
      ...stocks.map(({ ticker }, rank) => `${ticker},${100 - rank}e9`)
    ]),
    '--dataset',
    'market'
  )
  expect(sandbox.json('leaders', 'first').spearman).toMatchObject({ correlation: expect.closeTo(1), stocks: 6 })
})

test('a prior keeps its versions, and its export reads back the same', () => {
  const prior = ['--dataset', 'market', '--prior', 'chain']
  const first =
    'source,target,lag,belief,confidence,from,note\nS000,S001,,present,0.8,2013-05-01,"Supplier, since May"\n'
  sandbox.run('prior', 'import', sandbox.write('one.csv', first), ...prior)
  sandbox.run(
    'prior',
    'import',
    sandbox.write('two.csv', ['source,target,lag,belief', 'S002,S003,2,forbidden']),
    ...prior
  )
  expect(sandbox.json('prior', 'list', ...prior).map(({ change }) => change)).toEqual([
    'Imported two.csv',
    'Imported one.csv'
  ])
  expect(sandbox.run('prior', 'export', ...prior, '--at', '1')).toBe(first)
})

describe("users' text stays text", () => {
  const formula = '=SUM(A1)'
  const markup = '<SCRIPT>"&'
  beforeAll(() => {
    const renamed = readFileSync(prices, 'utf8').replaceAll(ticker(0), formula).replaceAll(ticker(1), '"<SCRIPT>""&"')
    const news = sandbox.write('odd-news.csv', [
      'published_utc,ticker,headline',
      '2012-03-01T15:00:00Z,S002,"@cmd\'); DROP TABLE news;--"'
    ])
    sandbox.run('import', sandbox.write('odd.csv', renamed), news, '--dataset', 'odd')
    sandbox.run('train', '--dataset', 'odd', '--run', '<b>odd</b>', ...QUICK)
  })

  test('in spreadsheets', () => {
    expect(sandbox.table('predict', '<b>odd</b>').map(({ ticker }) => ticker)).toEqual(
      expect.arrayContaining([`'${formula}`, markup])
    )
    expect(sandbox.table('export', 'news', '--dataset', 'odd')).toEqual([
      {
        published_utc: '2012-03-01T15:00:00Z',
        ticker: 'S002',
        headline: "'@cmd'); DROP TABLE news;--",
        session: '2012-03-01'
      }
    ])
  })

  test('and comes back from an export as it was', () => {
    const exported = ['prices', 'news'].map((kind) =>
      sandbox.write(`${kind}-again.csv`, sandbox.run('export', kind, '--dataset', 'odd'))
    )
    expect(sandbox.json('import', ...exported, '--dataset', 'odd').version).toBe(1)
  })

  test('in GraphML and reports', () => {
    sandbox.run('report', '<b>odd</b>', '--out', sandbox.path('odd.html'))
    for (const text of [
      sandbox.run('graph', '<b>odd</b>', '--format', 'graphml'),
      readFileSync(sandbox.path('odd.html'), 'utf8')
    ]) {
      expect(text).toContain('&lt;SCRIPT&gt;&quot;&amp;')
      expect(text).not.toMatch(/<SCRIPT|<b>/)
    }
  })
})
