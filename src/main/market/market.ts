import type { Stock } from '@contract/datasets'
import type { PriceRules } from '@contract/runs'
import { PRICE_FIELDS, type PriceField, type Series } from './bars'
import { firstFrom, fromIsoDate, type Day } from './days'
import { screenByFirstRules } from './first-rules'
import { missedSessions } from './holidays'
import type { IsKept } from './screened'
import { screen } from './screening'
import { calendarsOf, marketDays, placesOf, sessionsPerYear, tradingDays } from './trading-days'

/** A move that was left out, as a split or a last price that nobody has ruled on. */
export interface LeftOutMove {
  /** By index. */
  day: number
  /** The move, as a ratio, that it is if it was real. */
  ratio: number
  isDoubtful: boolean
}

/** Screened prices on one calendar. Each matrix is [stock][day], with NaN where there is no value. */
export interface Market extends Record<PriceField, Float64Array[]> {
  rules: PriceRules
  /** Drivers among them. */
  stocks: Stock[]
  days: Day[]
  sessionsPerYear: number
  /** The adjusted close, or the close where the source has none, with no step at a split. */
  price: Float64Array[]
  /** [stock][day]: the index of the last day before this one that it or its exchange traded, or -1 where it has no move. */
  previous: Int32Array[]
  /** The change in `price` since `previous`. */
  returns: Float64Array[]
  /** [stock][day]: 1 where it cannot be bought or sold. */
  halted: Uint8Array[]
  /** [stock]: the days, by index, that no forecast may read, since only the next day could confirm their price. */
  unproven: number[][]
  /** [stock] */
  steps: LeftOutMove[][]
}

/** Each series with the kind that it has in a market. The first rules knew no drivers, and without a stock there are none. */
export function rolesOf<Item extends Stock>(stocks: Item[], rules: PriceRules): Item[] {
  if (rules === 'first') return stocks.map((stock) => ({ ...stock, kind: 'stock', delistedOn: null }))
  return stocks.some(({ kind }) => kind === 'stock') ? stocks : stocks.map((stock) => ({ ...stock, kind: 'stock' }))
}

export const daysOf = (stocks: Stock[], series: Series[], rules: PriceRules): Day[] =>
  rules === 'first' ? tradingDays(series) : marketDays(rolesOf(stocks, rules), series)

/** The last day, by index, that a series is forecast for: its delisting, and none for a driver. */
export function lastForecastDay({ days }: Pick<Market, 'days'>, { kind, delistedOn }: Stock): number {
  if (kind !== 'stock') return -1
  const delisting = delistedOn ? fromIsoDate(delistedOn) : Infinity
  return delisting > days[days.length - 1] ? Infinity : firstFrom(days, delisting)
}

/** The change since the exchange's previous session: NaN if either value is missing, so a gap is never a move. */
export function changes(values: Float64Array, previous: Int32Array): Float64Array {
  const moves = new Float64Array(values.length)
  for (let day = 0; day < moves.length; day++)
    moves[day] = previous[day] < 0 ? NaN : values[day] / values[previous[day]] - 1
  return moves
}

function spread<Row extends Float64Array | Uint8Array>(values: Row, places: Int32Array, row: Row): Row {
  for (let bar = 0; bar < places.length; bar++) if (places[bar] >= 0) row[places[bar]] = values[bar]
  return row
}

/** On which of the days an exchange was open, and the sessions that all but a few of its stocks lack. */
function openDays(exchange: string, sessions: Day[], days: Day[], rules: PriceRules) {
  return {
    isOpen: Uint8Array.from(days, (day) => Number(sessions[firstFrom(sessions, day)] === day)),
    missed: rules === 'first' ? [] : missedSessions(exchange, sessions).flat()
  }
}

/** A driver's move may span this many of the stocks' sessions, as over a holiday of its own. */
const DRIVER_GAP = 3

function previousSessions(price: Float64Array, days: Day[], calendar?: ReturnType<typeof openDays>): Int32Array {
  const previous = new Int32Array(price.length).fill(-1)
  for (let day = 1; day < price.length; day++) {
    previous[day] = calendar?.isOpen[day - 1] || price[day - 1] > 0 ? day - 1 : previous[day - 1]
    if (!calendar && day - previous[day] > DRIVER_GAP) previous[day] = -1
  }
  for (const missed of calendar?.missed ?? [])
    for (let day = firstFrom(days, missed + 1); day < days.length && !(days[previous[day]] >= missed); day++)
      previous[day] = -1
  return previous
}

/** Vendors round adjusted closes, which would make a rise or a fall of an unchanged close. */
const ROUNDING = 2e-5

function returnsOf(price: Float64Array, close: Float64Array, previous: Int32Array, rules: PriceRules): Float64Array {
  const moves = changes(price, previous)
  if (rules === 'first') return moves
  for (let day = 0; day < moves.length; day++)
    if (Math.abs(moves[day]) < ROUNDING && close[day] === close[previous[day]]) moves[day] = 0
  return moves
}

/** `kept` tells, for each stock, what the user has vouched for. */
export function buildMarket(
  given: Stock[],
  series: Series[],
  kept: IsKept[] = [],
  rules: PriceRules = 'current'
): Market {
  const stocks = rolesOf(given, rules)
  const days = daysOf(stocks, series, rules)
  const calendars = new Map(
    [...calendarsOf(stocks, series)].map(([exchange, open]) => [exchange, openDays(exchange, open, days, rules)])
  )
  const rows = series.map((own, stock) => {
    const bars = (rules === 'first' ? screenByFirstRules : screen)(own, given[stock], kept[stock] ?? (() => false))
    const places = placesOf(bars.day, days)
    // A delisting may be dated on a day with no session.
    const lastDay = lastForecastDay({ days }, stocks[stock])
    if (places.at(-1) === -1 && lastDay >= 0 && lastDay < days.length) places[places.length - 1] = lastDay
    const fields = Object.fromEntries(
      [...PRICE_FIELDS, 'price' as const].map((field) => [
        field,
        spread(bars[field], places, new Float64Array(days.length).fill(NaN))
      ])
    ) as Record<PriceField | 'price', Float64Array>
    const isStock = stocks[stock].kind === 'stock'
    const previous = previousSessions(fields.price, days, isStock ? calendars.get(stocks[stock].exchange) : undefined)
    for (let bar = 0; bar < places.length; bar++) if (bars.still[bar] && places[bar] >= 0) previous[places[bar]] = -1
    return {
      ...fields,
      previous,
      returns: returnsOf(fields.price, fields.close, previous, rules),
      halted: isStock ? spread(bars.halted, places, new Uint8Array(days.length)) : new Uint8Array(days.length).fill(1),
      unproven: bars.unproven.map((bar) => places[bar]).filter((day) => day >= 0),
      steps: bars.steps.map(({ bar, ...step }) => ({ ...step, day: places[bar] })).filter(({ day }) => day >= 0)
    }
  })
  const names = [...PRICE_FIELDS, 'price', 'previous', 'returns', 'halted', 'unproven', 'steps'] as const
  const matrices = Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]))
  return {
    ...(matrices as Pick<Market, (typeof names)[number]>),
    rules,
    stocks,
    days,
    sessionsPerYear: rules === 'first' ? 252 : sessionsPerYear(days)
  }
}
