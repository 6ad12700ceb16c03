import { cpSync, readFileSync } from 'node:fs'
import Database from 'better-sqlite3'
import { beforeAll, beforeEach, expect, test } from 'vitest'
import { MARKETS, plantMarket, writeScoredNews } from '../../../bench/planted-market.ts'
import { fromIsoDate } from '../../../src/main/market/days'
import { QUICK, TestSandbox, useSandbox } from '../../support/sandbox'

const trained = useSandbox()
/** Each test's own copy of the trained workspace. */
let sandbox = trained
const market = { ...MARKETS.linear, stocks: 6, days: 420, strength: 0.4 }
const { prices, dates } = plantMarket(market, 1, trained.folder)
const news = trained.path('news.csv')
writeScoredNews(market, 1, news)

/** The rows of a file from one day up to, but not including, another. */
function part(file, from, to) {
  const [header, ...rows] = readFileSync(file, 'utf8').trim().split('\n')
  const name = `${from}-${to} ${file.split('/').at(-1)}`
  return sandbox.write(name, [header, ...rows.filter((row) => row >= dates[from] && row < dates[to])])
}
const add = (...files) => sandbox.run('import', ...files, '--dataset', 'm')
// A Tuesday, with no holiday in the week on either side.
const NEXT = dates.indexOf('2013-07-23')

beforeAll(() => {
  add(part(prices, 0, NEXT), part(news, 0, NEXT))
  sandbox.run('train', '--dataset', 'm', '--run', 'r', ...QUICK)
})
beforeEach(() => {
  sandbox = new TestSandbox()
  cpSync(trained.workspace, sandbox.workspace, { recursive: true })
  return () => sandbox.remove()
})

test('a report shows the portfolio and the graph that were asked for', () => {
  const rules = ['--strategy', 'low-turnover', '--top', '2', '--swaps', '2', '--cost-bps', '35', '--slippage-bps', '5']
  sandbox.run('report', 'r', ...rules, '--index', 'S004', '--fdr', '0.01', '--out', sandbox.path('r.html'))
  const report = readFileSync(sandbox.path('r.html'), 'utf8')
  for (const line of sandbox
    .run('backtest', 'r', ...rules, '--index', 'S004')
    .trim()
    .split('\n'))
    expect(report).toContain(line)
  expect(report).not.toContain('The top 3')
  expect(report).toContain('<td>False discovery rate</td><td>1%</td>')
})

test('a portfolio of every stock ties with every random one, and says that it cannot hold more', () => {
  const { random, warnings } = sandbox.json('backtest', 'r', '--top', '7')
  expect(random.beaten).toBe(0.5)
  expect(warnings).toContain('The run has only 6 stocks, so it cannot hold 7.')
})

test('a rate cannot be held for comparison', () => {
  add(
    sandbox.write('rate.csv', [
      'date,ticker,close',
      ...dates.slice(0, NEXT).map((date, day) => `${date},^TNX,${2 + day / 1000}`)
    ])
  )
  expect(sandbox.refusal('backtest', 'r', '--index', '^TNX')).toMatch(/\^TNX is a rate/)
})

const whatIf = (...args) => sandbox.json('what-if', 'r', 'S000', '--move', '5', '--scores', '9,-0.8,8,8,5', ...args)
const entryFor = (day) =>
  sandbox.table('journal', '--dataset', 'm').find(({ data_up_to }) => data_up_to === dates[day - 1])

test("a skipped day's forecast keeps its date, and is scored only when that day arrives", () => {
  sandbox.run('predict', 'r')
  add(part(prices, NEXT + 1, NEXT + 2))
  const unscored = { date: dates[NEXT], accuracy: '', market_return: '', skipped: 'true' }
  expect(entryFor(NEXT)).toMatchObject(unscored)

  // As an entry of an earlier format.
  const db = new Database(sandbox.path('workspace', 'workspace.sqlite'))
  db.exec('UPDATE journal SET day = NULL')
  db.close()
  expect(entryFor(NEXT)).toMatchObject(unscored)

  add(part(prices, NEXT, NEXT + 1))
  expect(entryFor(NEXT)).toMatchObject({ date: dates[NEXT], count: '6', skipped: 'false' })
})

test("a stock whose exchange's file was skipped the day before is not scored on its two-day move", () => {
  const week = dates.slice(NEXT - 1, NEXT + 2)
  const rows = week.flatMap((date, day) => [`${date},A,${100 + day}`, `${date},7203.T,${100 + 5 * day}`])
  sandbox.run('import', sandbox.write('two.csv', ['date,ticker,close', ...rows.toSpliced(3, 1)]), '--dataset', 'two')
  const db = new Database(sandbox.path('workspace', 'workspace.sqlite'))
  db.prepare(
    `INSERT INTO journal (dataset_id, run_id, run, made_at, last_day, day, tickers, probability)
     SELECT id, 99, 'gone', ?, ?, ?, '["7203.T","A"]', ? FROM datasets WHERE name = 'two'`
  ).run(week[1], fromIsoDate(week[1]), fromIsoDate(week[2]), Buffer.from(Float32Array.of(0.6, 0.4).buffer))
  db.close()
  const [{ count, market_return }] = sandbox.table('journal', '--dataset', 'two')
  expect([count, Number(market_return)]).toEqual(['1', expect.closeTo(102 / 101 - 1, 6)])
})

test('what if, for a past date, answers as it did before any later price or headline was known', () => {
  const answeredThen = whatIf()
  add(prices, news)
  expect(answeredThen.some(({ lag }) => lag > 1)).toBe(true)
  const closeTo = (row) => ({
    ...row,
    ...Object.fromEntries(['before', 'after', 'change'].map((key) => [key, expect.closeTo(row[key], 6)]))
  })
  expect(whatIf('--date', dates[NEXT])).toEqual(answeredThen.map(closeTo))
  expect(whatIf()).not.toEqual(answeredThen.map(closeTo))
  expect(sandbox.refusal('what-if', 'r', 'S000', '--move', '5', '--date', dates[0])).toMatch(/no price before/)
})
