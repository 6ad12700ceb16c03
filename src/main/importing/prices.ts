import { basename } from 'node:path'
import { DateTime } from 'luxon'
import { UserError } from '@contract/errors'
import type { ImportOptions } from '@contract/imports'
import type { Action } from '../market/actions'
import { PRICE_FIELDS } from '../market/bars'
import { CALENDARS } from '../market/calendars'
import { DAY_MS, fromIsoDate, isWeekday, spacingOf, toIsoDate, type Day } from '../market/days'
import type { Delivery } from '../market/delivery'
import { DEFAULT_EXCHANGE, exchangeOfTicker } from '../market/exchanges'
import { usualName, type Listing } from '../market/listings'
import { ACTION_FIELDS, actionReader, byDay, isEvent, withoutStandingDividends } from './actions'
import { BadCells, type NumberReader } from './bad-cells'
import { BarPile, LABELS } from './bar-pile'
import { normalised, unitOf } from './columns'
import { stampReader } from './dates'
import { identifierReader, Lots } from './identifiers'
import type { Notes } from './notes'
import type { Roster } from './roster'
import type { Stamp } from './stamps'
import type { Row, Table } from './table'
import { VOLUME_UNITS } from './vendors'

const REGULAR_SHARE = 0.7
const [HIGH, LOW, CLOSE, ADJUSTED, VOLUME] = (['high', 'low', 'close', 'adjClose', 'volume'] as const).map((field) =>
  PRICE_FIELDS.indexOf(field)
)

/** A stock that seldom trades has long gaps too, but not of one length. */
function requireDaily({ file }: Table, days: Set<Day>): void {
  if (days.values().some((day) => days.has(day + 1) && days.has(day + 2))) return
  const sorted = [...days].sort((a, b) => a - b)
  const spacing = spacingOf(sorted)
  const gaps = sorted.slice(1).map((day, before) => day - sorted[before])
  const regular = gaps.filter((gap) => (spacing === 'weekly' ? Math.abs(gap - 7) <= 1 : gap >= 27))
  if (spacing === 'daily' || regular.length < REGULAR_SHARE * gaps.length) return
  throw new UserError('not-daily', `${file} holds ${spacing} bars, and forecasts are for one day. Import daily prices.`)
}

/** Gathers the bars of any number of tables. */
export class PriceCollector {
  private readonly pile: BarPile
  private readonly lots = new Lots()
  /** By ticker, or by the key of a lot, as the pile's rows are. */
  private readonly actions = new Map<string, Action[]>()
  private tables = 0

  constructor(
    private readonly options: ImportOptions,
    private readonly roster: Roster,
    private readonly notes: Notes
  ) {
    this.pile = new BarPile(options.duplicates, notes)
  }

  read(table: Table, onShare: (share: number) => void): void {
    const badCells = new BadCells(this.notes)
    const days = new Set<Day>()
    const readRow = this.rowReader(table, badCells)
    const isShare = (row: Row) => table.habits.shareSeries?.includes(row.text('series'))
    const hasSeries = table.habits.shareSeries && table.find((row) => isShare(row) || undefined)
    let rows = 0
    table.read(
      (row) => {
        if (hasSeries && !isShare(row))
          return this.notes.add('Rows skipped as block deals, bonds and other series', row.place)
        rows++
        try {
          const day = readRow(row)
          if (day !== undefined) days.add(day)
        } catch (error) {
          badCells.skip(error, row, 'row', 'Rows')
        }
      },
      this.notes,
      onShare
    )
    badCells.requireFew(rows, ACTION_FIELDS)
    requireDaily(table, days)
  }

  finish(): Required<Pick<Delivery, 'prices' | 'actions' | 'listings'>> {
    const { pile, actions } = this
    const listings = new Map<string, Listing[]>()
    for (const stock of this.lots.stocks((key, other) => pile.disagree(key, other))) {
      const { name, keys } = stock
      pile.join(name, keys)
      this.roster.join(name, keys, usualName(stock.listings))
      listings.set(name, stock.listings)
      const own = [name, ...keys].flatMap((key) => actions.get(key) ?? [])
      for (const key of keys) actions.delete(key)
      if (own.length) actions.set(name, own)
    }
    const prices = pile.series()
    for (const [name, own] of actions) {
      actions.set(name, withoutStandingDividends(byDay(own), name, this.notes))
      // An update may hold nothing of a stock but its delisting.
      if (!prices.has(name)) prices.set(name, new Float64Array())
    }
    return { prices, actions, listings }
  }

  /** Returns a function that keeps what a row holds, and gives its day if it has prices. */
  private rowReader(table: Table, badCells: BadCells): (row: Row) => Day | undefined {
    const { roster, notes } = this
    const numberOf = badCells.numberReader(table, [
      ...PRICE_FIELDS,
      ...ACTION_FIELDS.filter((field) => field in table.columns)
    ])
    const valuesOf = this.valueReader(table, numberOf)
    const actionOf = actionReader(table, this.tables++, numberOf, notes)
    const identifierOf = identifierReader(table)
    const tickerOf = roster.tickerReader(table)
    const stampOf = stampReader(table)
    const keepFacts = roster.factReader(table)
    const add = this.pile.adder(table)
    const seen = new Set<string>()

    return (row) => {
      const values = valuesOf(row)
      const hasPrices = !values.every(Number.isNaN)
      const action = actionOf?.(row, values[CLOSE])
      if (!hasPrices && !(action && isEvent(action))) {
        // A stock that was not yet listed leaves its cells beside the others empty.
        const isUnlisted = table.layout.blocks.length > 1 && !PRICE_FIELDS.some((field) => row.text(field))
        if (!isUnlisted) notes.add('Rows skipped for having no close', row.place)
        return
      }
      const identifier = identifierOf(row)
      const ticker = tickerOf(row, identifier)
      const stamp = stampOf(row)
      const day = this.tradingDay(row, ticker, stamp)
      const key = identifier ? this.lots.add(ticker, identifier, day) : ticker
      if (action && this.actions.get(key)?.push({ ...action, day }) === undefined)
        this.actions.set(key, [{ ...action, day }])
      if (!hasPrices) return
      if (!seen.has(key) && seen.add(key)) keepFacts(key, row)
      const shares = this.sharesInUnit(row, ticker)
      if (shares > 1) values[VOLUME] = Number((values[VOLUME] * shares).toPrecision(15))
      this.check(row, ticker, day, values)
      add(key, day, values, row.line, stamp.time ?? 0)
      return day
    }
  }

  /** Returns a function that gives a row's values in the order of `PRICE_FIELDS`. */
  private valueReader({ columns, layout, habits, file }: Table, numberOf: NumberReader): (row: Row) => number[] {
    const name = basename(file)
    const lacking = PRICE_FIELDS.filter((field) => !(field in columns))
    if (layout.assumed)
      this.notes.add(`Files with one column a stock, read as the ${LABELS[layout.assumed as 'close']}`, name)
    if (lacking.length) this.notes.add(`Price files with no ${lacking.map((field) => LABELS[field]).join(', ')}`, name)

    return (row) => {
      const values = PRICE_FIELDS.map((field) => numberOf(row, field))
      if (habits.signMarksQuote) {
        if (values[CLOSE] < 0)
          this.notes.add('Closes whose minus sign marks a bid/ask average, read without it', row.place)
        values.forEach((value, at) => at !== VOLUME && (values[at] = Math.abs(value) || NaN))
        if (values[VOLUME] < 0) values[VOLUME] = NaN
      }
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
      if (at === VOLUME && value < 0) {
        values[at] = NaN
        this.notes.add('Volumes below zero, read as missing', row.place)
      }
      if (value !== 0 || at === VOLUME || at === CLOSE || at === ADJUSTED) return
      values[at] = NaN
      this.notes.add('Opens, highs and lows of zero, read as missing', row.place)
    })
    if (values[CLOSE] <= 0)
      this.notes.add('Closes at or below zero, stored as they are', `${row.place}: ${ticker} on ${toIsoDate(day)}`)
    if (values[HIGH] < values[LOW]) {
      const found = `${ticker} on ${toIsoDate(day)} has high ${row.text('high')} and low ${row.text('low')}`
      this.notes.add('Rows with the high below the low', `${row.place}: ${found}`)
    }
  }
}
