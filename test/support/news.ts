import Papa from 'papaparse'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'

const SCORES = ['correlation', 'sentiment', 'importance', 'impact', 'duration']

/** Imports a small market with one headline a day, all about one stock. */
export function importHeadlines(sandbox, dataset, headlines) {
  const { prices, dates } = plantMarket({ ...MARKETS.linear, stocks: 4, days: 200 }, 1, sandbox.folder)
  const rows = headlines.map((headline, index) => ({
    published_utc: `${dates[index]}T15:00Z`,
    ticker: 'S000',
    headline
  }))
  const names = sandbox.write('names.csv', ['ticker,company', 'S000,Acme'])
  sandbox.run('import', prices, names, sandbox.write('headlines.csv', Papa.unparse(rows)), '--dataset', dataset)
}

/** By headline. */
export function scoresIn(sandbox, dataset, ...options) {
  const rows = sandbox.table('export', 'scores', '--dataset', dataset, ...options).filter((row) => row.sentiment)
  return new Map(rows.map((row) => [row.headline, SCORES.map((name) => Number(row[name]))]))
}

export const numbered = (count) =>
  Array.from(
    { length: count },
    (_, index) => `Acme ${index % 2 ? 'profit soars' : 'shares plunge on fraud probe'}, day ${index}`
  )
