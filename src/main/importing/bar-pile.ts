import { basename } from 'node:path'
import { range, sortBy } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { ImportOptions } from '@contract/imports'
import { hasPrice, PRICE_FIELDS, toSeries, type Bar, type Series } from '../market/bars'
import { toIsoDate, type Day } from '../market/days'
import { merged as laidOver } from '../market/restatement'
import type { Notes } from './notes'
import type { Table } from './table'

export const LABELS = {
  open: 'open',
  high: 'high',
  low: 'low',
  close: 'close',
  adjClose: 'adjusted close',
  volume: 'volume'
}

type Entry = Bar & { origin: number; line: number; time: number }
const WIDTH = 4 + PRICE_FIELDS.length
const CLOSE = 1 + PRICE_FIELDS.indexOf('close')

const shown = (price: number): string =>
  Number.isInteger(Math.round(price * 1e6) / 1e4) ? price.toFixed(2) : String(price)

/** Rows of prices as they come, in any order. Plain numbers take a quarter of the memory of an object a row. */
export class BarPile {
  private readonly stocks = new Map<string, number[]>()
  private readonly origins: { file: string; prefix: string }[] = []

  constructor(
    private readonly keep: ImportOptions['duplicates'],
    private readonly notes: Notes
  ) {}

  /** Returns a function that adds one of the table's rows. */
  adder(table: Table) {
    const origin = this.origins.push({ file: table.file, prefix: table.placeOf(0, '').slice(0, -1) }) - 1
    return (ticker: string, day: Day, values: number[], line: number, time: number): void => {
      const rows = this.stocks.get(ticker) ?? []
      if (rows.push(day, ...values, origin, line, time) === WIDTH) this.stocks.set(ticker, rows)
    }
  }

  /** Whether two stocks have different closes on most of the days that they share. */
  disagree(ticker: string, other: string): boolean {
    const [some, others] = [ticker, other].map((each) => {
      const rows = this.stocks.get(each) ?? []
      return new Map(range(0, rows.length, WIDTH).map((at) => [rows[at], rows[at + CLOSE]]))
    })
    const shared = [...some.keys()].filter((day) => others.has(day))
    return 2 * shared.filter((day) => !Object.is(some.get(day), others.get(day))).length > shared.length
  }

  /** Makes the rows of `others` the stock's. */
  join(ticker: string, others: string[]): void {
    const rows = ([] as number[]).concat(...[ticker, ...others].map((each) => this.stocks.get(each) ?? []))
    for (const other of others) this.stocks.delete(other)
    this.stocks.set(ticker, rows)
  }

  /** One bar for each stock and day. Empties the pile. */
  series(): Map<string, Series> {
    const all = new Map<string, Series>()
    for (const [ticker, rows] of this.stocks) {
      const entries = range(0, rows.length, WIDTH).map((at) => {
        const [day, open, high, low, close, adjClose, volume, origin, line, time] = rows.slice(at, at + WIDTH)
        return { day, open, high, low, close, adjClose, volume, origin, line, time }
      })
      const byDay = new Map<Day, Entry>()
      for (const own of Map.groupBy(entries, ({ origin }) => origin).values()) {
        for (const entry of this.onOneScale(ticker, byDay, own)) {
          const earlier = byDay.get(entry.day)
          byDay.set(entry.day, earlier ? this.merged(ticker, earlier, entry) : entry)
        }
      }
      const bars = [...byDay.values()]
      for (const bar of bars)
        if (!hasPrice(bar)) this.notes.add('Rows skipped for having no close', this.placeOf(bar, basename))
      if (bars.some(hasPrice)) all.set(ticker, toSeries(bars.filter(hasPrice)))
      this.stocks.delete(ticker)
    }
    return all
  }

  /** Two downloads may be adjusted differently, and choosing between their rows would leave a false move at the seam. */
  private onOneScale(ticker: string, byDay: Map<Day, Entry>, table: Entry[]): Entry[] {
    if (!this.keep || !table.some(({ day }) => byDay.has(day))) return table
    const [earlier, later] = [[...byDay.values()], table].map((entries) => sortBy(entries, ['day']))
    const { bars, rescaledBy } = this.keep === 'last' ? laidOver(earlier, later) : laidOver(later, earlier)
    if (!rescaledBy) return table
    this.notes.add('Stocks whose files are adjusted differently, with the older days rescaled to match', ticker)
    byDay.clear()
    return bars.map((bar) => ({ ...table[0], ...bar }))
  }

  private placeOf({ origin, line }: Entry, shorten = (file: string) => file): string {
    const { file, prefix } = this.origins[origin]
    return `${shorten(file)}${prefix}${line}`
  }

  /** Rows that agree wherever both have a value complete each other, as files of one field each do. */
  private merged(ticker: string, earlier: Entry, later: Entry): Entry {
    const both = (['close', ...PRICE_FIELDS] as const).filter((field) => !Number.isNaN(earlier[field] + later[field]))
    const clash = both.find((field) => earlier[field] !== later[field])
    const day = `${this.placeOf(later)}: ${ticker} on ${toIsoDate(later.day)}`
    if (clash && earlier.origin === later.origin && earlier.time !== later.time)
      throw new UserError('intraday', `${day} has prices for several times of day. Import daily prices.`)
    if (clash && !this.keep) {
      const place = earlier.origin === later.origin ? this.placeOf(earlier, () => '').slice(2) : this.placeOf(earlier)
      const values = `${LABELS[clash]} ${shown(later[clash])} here and ${shown(earlier[clash])} in ${place}`
      throw new UserError('duplicate-row', `${day} has ${values}. Choose which to keep.`, 'duplicates')
    }
    if (both.length) this.notes.add('Rows that repeat a stock and day, kept once', this.placeOf(later, basename))
    if (clash) return this.keep === 'last' ? later : earlier
    for (const field of PRICE_FIELDS) if (Number.isNaN(earlier[field])) earlier[field] = later[field]
    return earlier
  }
}
