import { basename } from 'node:path'
import { DateTime } from 'luxon'
import type { ImportOptions } from '@contract/datasets'
import { PRICE_FIELDS, sameBar, toSeries, type Bar, type Series } from '../market/bars'
import { DAY_MS, fromIsoDate, isWeekday, toIsoDate, type Day } from '../market/days'
import { DEFAULT_EXCHANGE, exchangeOfTicker, EXCHANGES } from '../market/sessions'
import { stampReader, type Stamp } from './dates'
import type { Notes } from './notes'
import { numberReader } from './numbers'
import type { Row, Table } from './table'
import { tickerReader } from './tickers'

type SourcedBar = Bar & { file: string; line: number }

const LABELS = { open: 'open', high: 'high', low: 'low', close: 'close', adjClose: 'adjusted close', volume: 'volume' }

/** Gathers the bars of any number of tables. */
export class PriceCollector {
  private readonly stocks = new Map<string, Map<Day, SourcedBar>>()

  constructor(
    private readonly options: ImportOptions,
    private readonly notes: Notes
  ) {}

  read(table: Table): void {
    const { file, columns } = table
    const [tickerOf, stampOf] = [tickerReader(table), stampReader(table, this.options.dateOrder)]
    const numberOf = numberReader(table, PRICE_FIELDS, this.options.decimal)
    const lacking = PRICE_FIELDS.filter((field) => !(field in columns)).map((field) => LABELS[field])
    if (lacking.length) this.notes.add(`Price files with no ${lacking.join(', ')}`, basename(file))

    table.scan((row) => {
      const [open, high, low, close, adjClose, volume] = PRICE_FIELDS.map((field) => numberOf(row, field))
      if (Number.isNaN(close) && Number.isNaN(adjClose)) return this.skip(row, file, 'Rows skipped for having no close')
      const ticker = tickerOf(row)
      const bar = {
        day: this.tradingDay(row, ticker, stampOf(row)),
        open,
        high,
        low,
        close,
        adjClose,
        volume,
        file,
        line: row.line
      }
      if (this.mend(row, ticker, bar)) this.add(row, ticker, bar)
    })
  }

  get series(): Map<string, Series> {
    return new Map([...this.stocks].map(([ticker, bars]) => [ticker, toSeries(bars.values())]))
  }

  /** The date as written, unless it was turned into UTC: midnight in Tokyo is then 15:00 on the day before. */
  private tradingDay(row: Row, ticker: string, { day, time, offset }: Stamp): Day {
    if (offset !== 0 || !time) return day
    const exchange = exchangeOfTicker(ticker) ?? this.options.exchange
    const local = DateTime.fromMillis(day * DAY_MS + time, { zone: EXCHANGES[exchange ?? DEFAULT_EXCHANGE].zone })
    const localDay = fromIsoDate(local.toISODate() as string)
    if (exchange || isWeekday(localDay)) return localDay
    throw row.error(
      'bad-date',
      'the time is in UTC and falls on a weekend in New York, so its trading day is unclear. Name the exchange.',
      'exchange'
    )
  }

  private skip(row: Row, file: string, reason: string): undefined {
    this.notes.add(reason, `${basename(file)}, line ${row.line}`)
  }

  /** Whether the bar is to be kept. */
  private mend(row: Row, ticker: string, bar: SourcedBar): boolean {
    for (const field of PRICE_FIELDS) {
      if (bar[field] < 0 || (bar[field] === 0 && (field === 'close' || field === 'adjClose'))) {
        throw row.error(
          'bad-price',
          `${ticker} has ${LABELS[field]} ${bar[field]} on ${toIsoDate(bar.day)}. Correct it or leave the cell empty.`
        )
      }
      if (bar[field] !== 0 || field === 'volume') continue
      bar[field] = NaN
      this.skip(row, bar.file, 'Opens, highs and lows of zero, read as missing')
    }
    if (!(bar.high < bar.low)) return true
    const { highBelowLow } = this.options
    if (!highBelowLow) {
      const values = `a high of ${row.text('high')} below its low of ${row.text('low')}`
      throw row.error(
        'high-below-low',
        `${ticker} on ${toIsoDate(bar.day)} has ${values}. Choose to swap them or skip the row.`,
        'highBelowLow'
      )
    }
    ;[bar.high, bar.low] = [bar.low, bar.high]
    this.skip(row, bar.file, `Rows with the high below the low, ${highBelowLow === 'swap' ? 'swapped' : 'skipped'}`)
    return highBelowLow === 'swap'
  }

  private add(row: Row, ticker: string, bar: SourcedBar): void {
    const bars = this.stocks.get(ticker) ?? new Map<Day, SourcedBar>()
    this.stocks.set(ticker, bars)
    const earlier = bars.get(bar.day)
    if (earlier && !sameBar(earlier, bar) && !this.options.duplicates) {
      const field =
        (['close', ...PRICE_FIELDS] as const).find((each) => !Object.is(earlier[each], bar[each])) ?? 'close'
      const place = `${earlier.file === bar.file ? '' : `${earlier.file}, `}line ${earlier.line}`
      const clash = `has ${LABELS[field]} ${bar[field]} here and ${earlier[field]} in ${place}`
      throw row.error(
        'duplicate-row',
        `${ticker} on ${toIsoDate(bar.day)} ${clash}. Choose which to keep.`,
        'duplicates'
      )
    }
    if (earlier) this.skip(row, bar.file, 'Rows that repeat a stock and day, kept once')
    if (!earlier || this.options.duplicates === 'last') bars.set(bar.day, bar)
  }
}
