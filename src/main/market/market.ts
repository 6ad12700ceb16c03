import type { Stock } from '@contract/datasets'
import { columnOf, PRICE_FIELDS, type PriceField, type Series } from './bars'
import type { Day } from './days'

/** Prices on one calendar. Each matrix is [stock][day], with NaN where there is no value. */
export interface Market extends Record<PriceField, Float64Array[]> {
  stocks: Stock[]
  /** Every day on which some stock traded. */
  days: Day[]
  /** The adjusted close, or the close where the source has none. */
  price: Float64Array[]
  /** [stock][day]: the index of its exchange's last trading day before this one, or -1. */
  previous: Int32Array[]
  /** The change in `price` since `previous`. */
  returns: Float64Array[]
}

export function tradingDays(series: Series[]): Day[] {
  const days = new Set<Day>()
  for (const one of series) for (const day of columnOf(one, 'day')) days.add(day)
  return [...days].sort((a, b) => a - b)
}

/** An exchange was open on the days that any of its stocks has a price. */
export function calendarsOf(stocks: Stock[], series: Series[]): Map<string, Day[]> {
  const byExchange = Map.groupBy(series, (_, index) => stocks[index].exchange)
  return new Map([...byExchange].map(([exchange, members]) => [exchange, tradingDays(members)]))
}

function previousSessions(days: Day[], calendar: Day[]): Int32Array {
  const open = new Set(calendar)
  const previous = new Int32Array(days.length).fill(-1)
  for (let day = 1; day < days.length; day++) previous[day] = open.has(days[day - 1]) ? day - 1 : previous[day - 1]
  return previous
}

/** The change since the exchange's previous session: NaN if either value is missing, so a gap is never a move. */
export function changes(values: Float64Array, previous: Int32Array): Float64Array {
  return values.map((value, day) => (previous[day] < 0 ? NaN : value / values[previous[day]] - 1))
}

export function buildMarket(stocks: Stock[], series: Series[]): Market {
  const days = tradingDays(series)
  const indexOf = new Map(days.map((day, index) => [day, index]))
  const positions = series.map((one) => Int32Array.from(columnOf(one, 'day'), (day) => indexOf.get(day) as number))
  const spread = (field: PriceField): Float64Array[] =>
    series.map((one, stock) => {
      const row = new Float64Array(days.length).fill(NaN)
      columnOf(one, field).forEach((value, bar) => (row[positions[stock][bar]] = value))
      return row
    })
  const fields = Object.fromEntries(PRICE_FIELDS.map((field) => [field, spread(field)])) as Pick<Market, PriceField>

  const sessions = new Map([...calendarsOf(stocks, series)].map(([name, open]) => [name, previousSessions(days, open)]))
  const previous = stocks.map(({ exchange }) => sessions.get(exchange) as Int32Array)
  const price = fields.adjClose.map((adjusted, stock) => {
    // A day with no adjusted close keeps the last known adjustment, so the two kinds of price never meet in a return.
    let adjustment = 1
    return adjusted.map((value, day) => {
      const close = fields.close[stock][day]
      if (Number.isNaN(value)) return close * adjustment
      if (!Number.isNaN(close)) adjustment = value / close
      return value
    })
  })
  const returns = price.map((row, stock) => {
    const [adjusted, moves] = [fields.adjClose[stock], changes(row, previous[stock])]
    const closeMoves = changes(fields.close[stock], previous[stock])
    return moves.map((move, day) => (Number.isNaN(adjusted[previous[stock][day]]) ? closeMoves[day] : move))
  })
  return { ...fields, stocks, days, price, previous, returns }
}
