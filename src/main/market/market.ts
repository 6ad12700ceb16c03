import type { Stock } from '@contract/datasets'
import { columnOf, PRICE_FIELDS, type Bar, type PriceField, type Series } from './bars'
import type { Day } from './days'
import { jumpBetween, mayBeJump } from './jumps'

/** Prices on one calendar. Each matrix is [stock][day], with NaN where there is no value. */
export interface Market extends Record<PriceField, Float64Array[]> {
  stocks: Stock[]
  /** Every day on which some stock traded. */
  days: Day[]
  /** The adjusted close, or the close where the source has none, with no step at a doubted move. */
  price: Float64Array[]
  /** [stock][day]: the index of the last day before this one that it or its exchange traded, or -1. */
  previous: Int32Array[]
  /** The change in `price` since `previous`. */
  returns: Float64Array[]
  /** [stock]: the days, by index, whose move looks like a split that nobody has ruled on. They have no `previous`. */
  doubted: number[][]
}

export function tradingDays(series: Series[]): Day[] {
  const days = new Set<Day>()
  for (const one of series) for (const day of columnOf(one, 'day')) days.add(day)
  return [...days].sort((a, b) => a - b)
}

/** An exchange was open on a day if this share of its stocks that traded in the last two weeks has a price. */
const OPEN_SHARE = 0.25
const RECENT_DAYS = 14

/** A stray row, or one series that trades at weekends, does not open the exchange for the rest. */
function sessionsOf(members: Series[]): Day[] {
  const pricedOn = new Map<Day, number[]>(tradingDays(members).map((day) => [day, []]))
  members.forEach((series, stock) => columnOf(series, 'day').forEach((day) => pricedOn.get(day)?.push(stock)))
  const lastPriced = members.map(() => -Infinity)
  return [...pricedOn].flatMap(([day, stocks]) => {
    for (const stock of stocks) lastPriced[stock] = day
    return stocks.length > OPEN_SHARE * lastPriced.filter((last) => day - last <= RECENT_DAYS).length ? day : []
  })
}

export function calendarsOf(stocks: Stock[], series: Series[]): Map<string, Day[]> {
  const byExchange = Map.groupBy(series, (_, index) => stocks[index].exchange)
  return new Map([...byExchange].map(([exchange, members]) => [exchange, sessionsOf(members)]))
}

function previousSessions(days: Day[], open: Set<Day>, price: Float64Array): Int32Array {
  const previous = new Int32Array(days.length).fill(-1)
  for (let day = 1; day < days.length; day++)
    previous[day] = open.has(days[day - 1]) || price[day - 1] > 0 ? day - 1 : previous[day - 1]
  return previous
}

/** A day with no adjusted close takes the nearest known adjustment, so the two kinds of price never meet in a return. */
function adjustedPrices(close: Float64Array, adjClose: Float64Array): Float64Array {
  const factors = adjClose.map((value, day) => value / close[day])
  let factor = factors.find((each) => each > 0) ?? 1
  return adjClose.map((value, day) => {
    factor = factors[day] || factor
    return value || close[day] * factor
  })
}

/** The change since the exchange's previous session: NaN if either value is missing, so a gap is never a move. */
export function changes(values: Float64Array, previous: Int32Array): Float64Array {
  return values.map((value, day) => (previous[day] < 0 ? NaN : value / values[previous[day]] - 1))
}

/** Takes the step of each likely split out of the later prices, so that no earlier value depends on it. */
function levelJumps(price: Float64Array, barAt: (day: number) => Bar, realMoves?: Set<Day>): number[] {
  const doubted: number[] = []
  let [last, factor] = [-1, 1]
  price.forEach((value, day) => {
    if (!(value > 0)) return
    const jump = last >= 0 && mayBeJump((value * factor) / price[last]) && jumpBetween(barAt(last), barAt(day))
    if (jump && !realMoves?.has(jump.day)) {
      factor *= jump.divisor
      doubted.push(day)
    }
    price[day] = value * factor
    last = day
  })
  return doubted
}

/** `realMoves` holds, for each stock, the days whose jump the user has vouched for. */
export function buildMarket(stocks: Stock[], series: Series[], realMoves: Set<Day>[] = []): Market {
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

  const price = fields.close.map((close, stock) => adjustedPrices(close, fields.adjClose[stock]))
  const doubted = price.map((row, stock) => {
    const barAt = (day: number) =>
      ({
        day: days[day],
        ...Object.fromEntries(PRICE_FIELDS.map((field) => [field, fields[field][stock][day]]))
      }) as Bar
    return levelJumps(row, barAt, realMoves[stock])
  })
  fields.high.forEach((highs, stock) => {
    const lows = fields.low[stock]
    for (let day = 0; day < days.length; day++) if (highs[day] < lows[day]) highs[day] = lows[day] = NaN
  })
  const sessions = new Map([...calendarsOf(stocks, series)].map(([exchange, open]) => [exchange, new Set(open)]))
  const previous = stocks.map(({ exchange }, stock) =>
    previousSessions(days, sessions.get(exchange) as Set<Day>, price[stock])
  )
  doubted.forEach((own, stock) => own.forEach((day) => (previous[stock][day] = -1)))
  const returns = price.map((row, stock) => changes(row, previous[stock]))
  return { ...fields, stocks, days, price, previous, returns, doubted }
}
