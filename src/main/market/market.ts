import type { Stock } from '@contract/datasets'
import { columnOf, PRICE_FIELDS, type Bar, type PriceField, type Series } from './bars'
import { firstFrom, type Day } from './days'
import { jumpBetween, mayBeJump, opensNearClose } from './jumps'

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
  let last: Float64Array = new Float64Array()
  for (const one of series) {
    const own = columnOf(one, 'day')
    // Most stocks share their days with the one before.
    for (let bar = 0; bar < own.length; bar++) if (own[bar] !== last[bar]) days.add(own[bar])
    last = own
  }
  return [...days].sort((a, b) => a - b)
}

/** For each of a series' bars, the index of its day among `days`. */
function positionsIn(days: Day[], series: Series): Int32Array {
  const own = columnOf(series, 'day')
  const positions = new Int32Array(own.length)
  for (let bar = 0, day = 0; bar < own.length; day++) if (days[day] === own[bar]) positions[bar++] = day
  return positions
}

/** An exchange was open on a day if this share of its stocks that traded in the last two weeks has a price. */
const OPEN_SHARE = 0.25
const ACTIVE_DAYS = 14

/** A stray row, or one series that trades at weekends, does not open the exchange for the rest. */
function sessionsOf(members: Series[]): Day[] {
  const days = tradingDays(members)
  const [priced, active] = [new Int32Array(days.length), new Int32Array(days.length)]
  for (const series of members) {
    const positions = positionsIn(days, series)
    for (let bar = 0; bar < positions.length; bar++) {
      const [at, next] = [positions[bar], positions[bar + 1] ?? days.length]
      priced[at]++
      for (let day = at; day < next && days[day] - days[at] <= ACTIVE_DAYS; day++) active[day]++
    }
  }
  return days.filter((_, day) => priced[day] > OPEN_SHARE * active[day])
}

export function calendarsOf(stocks: Stock[], series: Series[]): Map<string, Day[]> {
  const byExchange = Map.groupBy(series, (_, index) => stocks[index].exchange)
  return new Map([...byExchange].map(([exchange, members]) => [exchange, sessionsOf(members)]))
}

function previousSessions(open: Uint8Array, price: Float64Array): Int32Array {
  const previous = new Int32Array(open.length).fill(-1)
  for (let day = 1; day < open.length; day++)
    previous[day] = open[day - 1] || price[day - 1] > 0 ? day - 1 : previous[day - 1]
  return previous
}

/** A day with no adjusted close takes the nearest known adjustment, so the two kinds of price never meet in a return. */
function adjustedPrices(close: Float64Array, adjClose: Float64Array): Float64Array {
  const prices = new Float64Array(close.length)
  let first = 0
  while (first < close.length && !(adjClose[first] / close[first] > 0)) first++
  for (let day = 0, factor = adjClose[first] / close[first] || 1; day < close.length; day++) {
    factor = adjClose[day] / close[day] || factor
    prices[day] = adjClose[day] || close[day] * factor
  }
  return prices
}

/** The change since the exchange's previous session: NaN if either value is missing, so a gap is never a move. */
export function changes(values: Float64Array, previous: Int32Array): Float64Array {
  const moves = new Float64Array(values.length)
  for (let day = 0; day < moves.length; day++)
    moves[day] = previous[day] < 0 ? NaN : values[day] / values[previous[day]] - 1
  return moves
}

/** Takes the step of each likely split out of the later prices, so that no earlier value depends on it. */
function levelJumps(price: Float64Array, barAt: (day: number) => Bar, realMoves?: Set<Day>): number[] {
  const doubted: number[] = []
  let [last, factor] = [-1, 1]
  for (let day = 0; day < price.length; day++) {
    const value = price[day]
    if (!(value > 0)) continue
    const jump = last >= 0 && mayBeJump((value * factor) / price[last]) && jumpBetween(barAt(last), barAt(day))
    if (jump && !realMoves?.has(jump.day)) {
      factor *= jump.divisor
      doubted.push(day)
    }
    price[day] = value * factor
    last = day
  }
  return doubted
}

/** `realMoves` holds, for each stock, the days whose jump the user has vouched for. */
export function buildMarket(stocks: Stock[], series: Series[], realMoves: Set<Day>[] = []): Market {
  const days = tradingDays(series)
  const positions = series.map((one) => positionsIn(days, one))
  const spread = (field: PriceField): Float64Array[] =>
    series.map((one, stock) => {
      const row = new Float64Array(days.length).fill(NaN)
      const [values, at] = [columnOf(one, field), positions[stock]]
      for (let bar = 0; bar < at.length; bar++) row[at[bar]] = values[bar]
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
    const own = levelJumps(row, barAt, realMoves[stock])
    // An open on the other side of the jump would be levelled into a move that never was.
    for (const day of own) if (!opensNearClose(barAt(day))) fields.open[stock][day] = NaN
    return own
  })
  fields.high.forEach((highs, stock) => {
    const lows = fields.low[stock]
    for (let day = 0; day < days.length; day++) if (highs[day] < lows[day]) highs[day] = lows[day] = NaN
  })
  const sessions = new Map(
    [...calendarsOf(stocks, series)].map(([exchange, open]) => [
      exchange,
      Uint8Array.from(days, (day) => Number(open[firstFrom(open, day)] === day))
    ])
  )
  const previous = stocks.map(({ exchange }, stock) =>
    previousSessions(sessions.get(exchange) as Uint8Array, price[stock])
  )
  doubted.forEach((own, stock) => own.forEach((day) => (previous[stock][day] = -1)))
  // Vendors fill a halt with the last price and no volume. That is no move, and not a fall that was foreseen.
  previous.forEach((before, stock) => {
    const firstTraded = fields.volume[stock].findIndex((shares) => shares > 0)
    for (let day = firstTraded < 0 ? Infinity : firstTraded; day < days.length; day++)
      if (fields.volume[stock][day] === 0 && fields.close[stock][day] === fields.close[stock][before[day]])
        before[day] = -1
  })
  const returns = price.map((row, stock) => changes(row, previous[stock]))
  return { ...fields, stocks, days, price, previous, returns, doubted }
}
