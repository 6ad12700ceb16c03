import { basename } from 'node:path'
import { DateTime } from 'luxon'
import type { ImportOptions } from '@contract/imports'
import { PRICE_FIELDS, type Series } from '../market/bars'
import { CALENDARS } from '../market/calendars'
import { DAY_MS, fromIsoDate, isWeekday, toIsoDate, type Day } from '../market/days'
import { DEFAULT_EXCHANGE, exchangeOfTicker } from '../market/exchanges'
import { BarPile, LABELS } from './bar-pile'
import { normalised, unitOf } from './columns'
import { stampReader } from './dates'
import type { Notes } from './notes'
import { numberReader } from './numbers'
import type { Roster } from './roster'
import type { Stamp } from './stamps'
import type { Row, Table } from './table'
import { VOLUME_UNITS } from './vendors'

const [HIGH, LOW, CLOSE, ADJUSTED, VOLUME] = (['high', 'low', 'close', 'adjClose', 'volume'] as const).map((field) =>
  PRICE_FIELDS.indexOf(field)
)

/** Gathers the bars of any number of tables. */
export class PriceCollector {
  private readonly pile: BarPile

  constructor(
    private readonly options: ImportOptions,
    private readonly roster: Roster,
    private readonly notes: Notes
  ) {
    this.pile = new BarPile(options.duplicates, notes)
  }

  read(table: Table, onShare: (share: number) => void): void {
    const { roster, notes } = this
    const [tickerOf, stampOf, valuesOf] = [roster.tickerReader(table), stampReader(table), this.valueReader(table)]
    const [keepFacts, seen] = [roster.factReader(table), new Set<string>()]
    const add = this.pile.adder(table)
    table.read(
      (row) => {
        const values = valuesOf(row)
        if (values.every(Number.isNaN)) {
          // A stock that was not yet listed leaves its cells beside the others empty.
          const isUnlisted = table.layout.blocks.length > 1 && !PRICE_FIELDS.some((field) => row.text(field))
          if (!isUnlisted) notes.add('Rows skipped for having no close', row.place)
          return
        }
        const [ticker, stamp] = [tickerOf(row), stampOf(row)]
        const day = this.tradingDay(row, ticker, stamp)
        if (!seen.has(ticker) && seen.add(ticker)) keepFacts(ticker, row)
        const shares = this.sharesInUnit(row, ticker)
        if (shares > 1) values[VOLUME] = Number((values[VOLUME] * shares).toPrecision(15))
        this.check(row, ticker, day, values)
        add(ticker, day, values, row.line, stamp.time ?? 0)
      },
      notes,
      onShare
    )
  }

  finish(): Map<string, Series> {
    return this.pile.series()
  }

  /** Returns a function that gives a row's values in the order of `PRICE_FIELDS`. */
  private valueReader(table: Table): (row: Row) => number[] {
    const { columns, layout, habits } = table
    const numberOf = numberReader(table, [...PRICE_FIELDS, 'splitDivisor'])
    const name = basename(table.file)
    const divides =
      'splitDivisor' in columns &&
      !('adjClose' in columns) &&
      table.find((row) => (numberOf(row, 'splitDivisor') || 1) !== 1 || undefined)
    const lacking = PRICE_FIELDS.filter((field) => !(field in columns) && !(divides && field === 'adjClose'))
    if (layout.assumed)
      this.notes.add(`Files with one column a stock, read as the ${LABELS[layout.assumed as 'close']}`, name)
    if (lacking.length) this.notes.add(`Price files with no ${lacking.map((field) => LABELS[field]).join(', ')}`, name)
    if (divides)
      this.notes.add('Files whose adjusted close is the price over its split factor, which leaves out dividends', name)

    return (row) => {
      const values = PRICE_FIELDS.map((field) => numberOf(row, field))
      if (habits.signMarksQuote) {
        if (values[CLOSE] < 0)
          this.notes.add('Closes whose minus sign marks a bid/ask average, read without it', row.place)
        values.forEach((value, at) => at !== VOLUME && (values[at] = Math.abs(value) || NaN))
        if (values[VOLUME] < 0) values[VOLUME] = NaN
      }
      if (divides) values[ADJUSTED] = values[CLOSE] / (numberOf(row, 'splitDivisor') || NaN)
      return values
    }
  }

  private sharesInUnit(row: Row, ticker: string): number {
    const { lots, codeLength } = row.table.habits
    const heading = row.heading('volume')
    const unit = /[)\]）]$/.test(heading) ? normalised(unitOf(heading)) : ''
    const isCode = lots && /^\d+/.exec(ticker)?.[0].length === codeLength
    const shares = (unit ? VOLUME_UNITS.get(unit) : isCode ? lots : 1) ?? 1
    if (shares > 1) this.notes.add(`Volumes in lots of ${shares}, turned into shares`, basename(row.table.file))
    return shares
  }

  /** The date as written, unless it was turned into UTC: midnight in Tokyo is then 15:00 on the day before. */
  private tradingDay(row: Row, ticker: string, { day, time, offset }: Stamp): Day {
    if (offset !== 0 || !time) return day
    const exchange = exchangeOfTicker(ticker) ?? this.options.exchange ?? this.roster.likelyExchanges.get(ticker)
    const local = DateTime.fromMillis(day * DAY_MS + time, { zone: CALENDARS[exchange ?? DEFAULT_EXCHANGE].zone })
    const localDay = fromIsoDate(local.toISODate() as string)
    // New York's midnight, open and close. At other times it may as well be the next day further east.
    if (exchange || (isWeekday(localDay) && (local.hour < 10 || ['13:00', '16:00'].includes(local.toFormat('HH:mm')))))
      return localDay
    throw row.error(
      'bad-date',
      'the time is in UTC and is no usual one for New York, so its trading day is unclear. Name the exchange.',
      'exchange'
    )
  }

  private check(row: Row, ticker: string, day: Day, values: number[]): void {
    values.forEach((value, at) => {
      if (value < 0 || (value === 0 && (at === CLOSE || at === ADJUSTED))) {
        const found = `${ticker} has ${LABELS[PRICE_FIELDS[at]]} ${value} on ${toIsoDate(day)}`
        throw row.error('bad-price', `${found}. Correct it or leave the cell empty.`)
      }
      if (value !== 0 || at === VOLUME) return
      values[at] = NaN
      this.notes.add('Opens, highs and lows of zero, read as missing', row.place)
    })
    if (values[HIGH] < values[LOW]) {
      const found = `${ticker} on ${toIsoDate(day)} has high ${row.text('high')} and low ${row.text('low')}`
      this.notes.add('Rows with the high below the low', `${row.place}: ${found}`)
    }
  }
}
