import { memoize } from 'es-toolkit'
import firstClosingTimes from '@resources/first-closing-times.json'
import { CALENDARS, closeOn, momentOn, type ClosingTimes } from './calendars'
import { DAY_MS, fallsOn, firstFrom, isWeekday, nextWeekday, type Day } from './days'

/** What versions stored before format 5 were read with. Runs depend on them, so they never change. */
const FIRST_CLOSING_TIMES: Record<
  string,
  { zone: string; close: string; halfDays?: { close: string; dates: string[] } }
> = firstClosingTimes

export interface Publication {
  /** Milliseconds since 1970; midnight UTC of the date where the time of day is unknown. */
  publishedAt: number
  timeKnown: boolean
}

/** A moment in UTC, or only a date where the time of day is unknown. */
export function publicationText({ publishedAt, timeKnown }: Publication): string {
  const moment = new Date(publishedAt).toISOString().replace('.000', '')
  return timeKnown ? moment : moment.slice(0, 10)
}

/** In milliseconds since 1970. */
export const closeOf = (exchange: string, day: Day): number => closeOn(CALENDARS[exchange], day)

function firstCloseOf(exchange: string, day: Day): number {
  const { zone, close, halfDays } = FIRST_CLOSING_TIMES[exchange]
  return momentOn(day, halfDays?.dates.some((rule) => fallsOn(day, rule)) ? halfDays.close : close, zone)
}

/**
 * Finds an item's session: the first trading day whose close comes after it. An item with no time of day counts as
 * after its date's close. Outside the known calendar, every weekday is taken for a trading day. `times` are those that
 * a version of a data set was stored with.
 */
export function sessionFinder(
  exchange: string,
  calendar: Day[],
  times: Record<string, ClosingTimes> | null = CALENDARS
): (item: Publication) => Day {
  const closingOf = memoize((day: Day) => (times ? closeOn(times[exchange], day) : firstCloseOf(exchange, day)))

  return ({ publishedAt, timeKnown }) => {
    let day = Math.floor(publishedAt / DAY_MS) + (timeKnown ? -1 : 1)
    while (timeKnown && closingOf(day) <= publishedAt) day++
    if (day >= calendar[0] && day <= calendar[calendar.length - 1]) return calendar[firstFrom(calendar, day)]
    const weekday = isWeekday(day) ? day : nextWeekday(day)
    return day < calendar[0] ? Math.min(weekday, calendar[0]) : weekday
  }
}
