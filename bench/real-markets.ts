// Real markets, as they are and with every lead destroyed.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { memoize, uniq } from 'es-toolkit'
import Papa from 'papaparse'
import { readCsv, type Row, type Sandbox } from './harness.ts'
import { seededRandom } from './planted-market.ts'

/** An archive's prices, stock by stock, in the columns of `export prices`. */
export function pricesOf(sandbox: Sandbox, archive: string): Row[] {
  const folder = sandbox.unpack(archive)
  if (archive !== 'kdd17') return readCsv(join(folder, 'prices.csv'))
  sandbox.run('import', join(folder, 'price_long_50'), '--dataset', archive)
  return sandbox.table('export', 'prices', '--dataset', archive)
}

/** The rows of `count` stocks, spread evenly over the list. */
export function someStocks(rows: Row[], count: number): Row[] {
  const tickers = uniq(rows.map(({ ticker }) => ticker))
  const step = Math.floor(tickers.length / count)
  const chosen = new Set(tickers.filter((_, index) => index % step === 0).slice(0, count))
  return rows.filter(({ ticker }) => chosen.has(ticker))
}

/** One sign is drawn for each day, and multiplies every stock's log return. Crises and same-day links stay, and no lead can. */
export function withSignsByLot(rows: Row[], seed: number): Row[] {
  const { uniform } = seededRandom(seed)
  const signOn = memoize<(date: string) => number>(() => (uniform() < 0.5 ? -1 : 1))
  return [...Map.groupBy(rows, ({ ticker }) => ticker).values()].flatMap((bars) => {
    const prices = bars.map((bar) => Number(bar.adj_close || bar.close))
    let close = 100
    return bars.map((bar, day) => {
      const sign = signOn(bar.date)
      close *= (prices[day] / prices[Math.max(0, day - 1)]) ** sign
      const mirrored = (price: string) =>
        price ? (close * (Number(price) / Number(bar.close)) ** sign).toPrecision(8) : ''
      const [high, low] = sign > 0 ? [bar.high, bar.low] : [bar.low, bar.high]
      const last = mirrored(bar.close)
      return {
        ...bar,
        open: mirrored(bar.open),
        high: mirrored(high),
        low: mirrored(low),
        close: last,
        adj_close: last
      }
    })
  })
}

/** Imports and trains, and returns the edges that are discovered, overall or in some window. */
export function edgesIn(sandbox: Sandbox, name: string, rows: Row[], ...options: string[]): Row[] {
  writeFileSync(sandbox.path(`${name}.csv`), Papa.unparse(rows))
  sandbox.run('import', sandbox.path(`${name}.csv`), '--dataset', name)
  sandbox.run('train', '--dataset', name, '--run', name, ...options)
  return sandbox.table('graph', name).filter(({ trend }) => trend)
}

export const isEastward = ({ source, target, lag }: Row): boolean =>
  !source.endsWith('.T') && target.endsWith('.T') && lag === '1'
