import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { keyOf } from '../../../bench/harness.ts'
import { seededRandom, weekdays } from '../../../bench/planted-market.ts'
import { useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const DATES = weekdays(400)
const isMonday = (date) => new Date(date).getUTCDay() === 1

/** ECHO repeats LEAD a session later, and BANK follows a yield that crosses zero. A coin trades every day. */
function writeMarket() {
  const { normal } = seededRandom(1)
  const lead = DATES.map(() => 0.01 * normal())
  const yieldChanges = DATES.map(() => 0.05 * normal())
  const walk = (ticker, dates, moveOn) => {
    let close = 100
    return dates.map((date, day) => `${date},${ticker},${(close *= 1 + moveOn(day))}`)
  }
  let level = 0
  const everyDay = range(560).map((day) => new Date(Date.parse(DATES[0]) + day * 864e5).toISOString().slice(0, 10))
  return sandbox.write('prices.csv', [
    'date,ticker,close',
    ...walk('LEAD', DATES, (day) => lead[day]),
    ...walk('ECHO', DATES, (day) => (lead[day - 1] ?? 0) + 0.002 * normal()),
    ...walk('BANK', DATES, (day) => 0.2 * (yieldChanges[day - 1] ?? 0) + 0.005 * normal()),
    ...walk('KOIN-USD', everyDay, () => 0.03 * normal()),
    ...DATES.map((date, day) => `${date},^TNX,${(level += yieldChanges[day]).toFixed(4)}`)
  ])
}

test('a driver may lead, is never forecast, scored or bought, and does not hide Friday from Monday', () => {
  sandbox.run('import', writeMarket(), '--dataset', 'd')
  expect(sandbox.table('export', 'prices', '--dataset', 'd').some(({ close }) => close < 0)).toBe(true)
  expect(sandbox.run('health', '--dataset', 'd')).toMatch(/Nothing looks wrong/)
  sandbox.run('train', '--dataset', 'd', '--run', 'r', '--set', 'seeds=1')
  const discovered = sandbox.table('graph', 'r').filter((edge) => edge.discovered === 'true')
  expect(discovered.map(keyOf).sort()).toEqual(['LEAD,ECHO,1', '^TNX,BANK,1'])

  const forecasts = sandbox.table('predict', 'r', '--from', DATES[360])
  const tickersIn = (rows, column = 'ticker') => [...new Set(rows.map((row) => row[column]))].sort()
  const STOCKS = ['BANK', 'ECHO', 'LEAD']
  expect(tickersIn(forecasts)).toEqual(STOCKS)
  expect(tickersIn(sandbox.table('evaluate', 'r', '--table', 'stocks'), 'name')).toEqual(STOCKS)
  expect(tickersIn(sandbox.table('backtest', 'r', '--top', '5', '--table', 'positions'))).toEqual(STOCKS)
  expect(sandbox.table('journal', '--dataset', 'd')[0].top).not.toMatch(/KOIN|TNX/)
  expect(tickersIn(forecasts, 'date')).toEqual(weekdays(401).slice(360))
  const mondays = forecasts.filter(({ date, ticker }) => ticker === 'ECHO' && isMonday(date))
  expect(Math.max(...mondays.map(({ probability }) => Math.abs(probability - 0.5)))).toBeGreaterThan(0.3)

  const { sharpe, annualSharpe } = sandbox.json('backtest', 'r')
  expect((annualSharpe / sharpe) ** 2).toBeCloseTo(262, 6)
})
