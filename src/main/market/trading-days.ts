import type { Stock } from '@contract/datasets'
import { columnOf, type Series } from './bars'
import { isWeekday, type Day } from './days'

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

/** For each bar, the index of its day among `days`; -1 for one that is not among them. */
export function placesOf(own: Float64Array, days: Day[]): Int32Array {
  const places = new Int32Array(own.length)
  for (let bar = 0, day = 0; bar < own.length; bar++) {
    while (days[day] < own[bar]) day++
    places[bar] = days[day] === own[bar] ? day : -1
  }
  return places
}

/** An exchange was open on a day if this share of its stocks that traded in the last two weeks has a price. */
const OPEN_SHARE = 0.25
const ACTIVE_DAYS = 14

/** A stray row, or one series that trades at weekends, does not open the exchange for the rest. */
function sessionsOf(members: Series[]): Day[] {
  const days = tradingDays(members)
  const priced = new Int32Array(days.length)
  const active = new Int32Array(days.length)
  for (const series of members) {
    const positions = placesOf(columnOf(series, 'day'), days)
    for (let bar = 0; bar < positions.length; bar++) {
      const at = positions[bar]
      const next = positions[bar + 1] ?? days.length
      priced[at]++
      for (let day = at; day < next && days[day] - days[at] <= ACTIVE_DAYS; day++) active[day]++
    }
  }
  return days.filter((_, day) => priced[day] > OPEN_SHARE * active[day])
}

/** The sessions of each exchange, by its stocks. A driver keeps hours of its own. */
export function calendarsOf(stocks: Stock[], series: Series[]): Map<string, Day[]> {
  const ofStocks = series.keys().filter((index) => stocks[index].kind === 'stock')
  const byExchange = Map.groupBy(ofStocks, (index) => stocks[index].exchange)
  return new Map(
    [...byExchange].map(([exchange, members]) => [exchange, sessionsOf(members.map((index) => series[index]))])
  )
}

/**
 * The days that lags are counted in: those on which a stock traded, less the weekends on which its exchange did not. A
 * series that trades every day would otherwise push Friday out of Monday's sight.
 */
export function marketDays(stocks: Stock[], series: Series[]): Day[] {
  const days = tradingDays(series.filter((_, index) => stocks[index].kind === 'stock'))
  if (days.every(isWeekday)) return days
  const sessions = new Set([...calendarsOf(stocks, series).values()].flat())
  return days.filter((day) => isWeekday(day) || sessions.has(day))
}

const YEAR = 365.25

/** Sessions a year. A short history is taken to go on at its pace. */
export const sessionsPerYear = (days: Day[]): number =>
  Math.round((YEAR * (days.length - 1)) / (days[days.length - 1] - days[0]))
