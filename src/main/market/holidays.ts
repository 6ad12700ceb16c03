import { range, uniq } from 'es-toolkit'
import type { Stock } from '@contract/datasets'
import { isHoliday, isWorkingDay, knowsHolidays } from './calendars'
import { fromIsoDate, type Day } from './days'

export type Venue = Pick<Stock, 'kind' | 'exchange'>

/** The next day on which one of the stocks' exchanges works. A market that has traded on their holidays has none. */
export function nextSession({ stocks, days }: { stocks: Venue[]; days: Day[] }, after = days[days.length - 1]): Day {
  const exchanges = uniq(stocks.filter(({ kind }) => kind === 'stock').map(({ exchange }) => exchange))
  const working = (day: Day) => exchanges.filter((exchange) => isWorkingDay(exchange, day))
  const isClosed = (day: Day) => working(day).every((exchange) => isHoliday(exchange, day))
  const observes = days.filter((day) => day > after - 365 && working(day).length && isClosed(day)).length < 3
  let next = after + 1
  while (exchanges.length && (observes ? isClosed(next) : !working(next).length)) next++
  return next
}

/** The table has few of the closures before this, so an absent day proves nothing there. */
const RELIABLE_FROM = fromIsoDate('2000-01-01')

/** For each break in `sessions`, the days in it on which the exchange is known to have worked. */
export function missedSessions(exchange: string, sessions: Day[]): Day[][] {
  const worked = (day: Day) =>
    day >= RELIABLE_FROM && knowsHolidays(exchange, day) && isWorkingDay(exchange, day) && !isHoliday(exchange, day)
  return sessions
    .slice(1)
    .map((day, before) => range(sessions[before] + 1, day).filter(worked))
    .filter((missed) => missed.length)
}
