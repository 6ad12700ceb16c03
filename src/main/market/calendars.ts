import { memoize } from 'es-toolkit'
import { DateTime } from 'luxon'
import table from '@resources/calendars.json'
import { toIsoDate, weekdayOf, type Day } from './days'

/** Each value with the day from which it holds. The first also holds before its day. */
type History = [since: Day, value: string][]
/** Days in order, written as the steps between them. */
type DayList = string

interface Times {
  usual: History
  /** By time of day. */
  unusual: Record<string, DayList>
}

/** As scripts/calendars.py writes it. */
interface Calendar {
  zone: string
  /** The first and last day for which holidays are known. */
  known: [Day, Day] | null
  weeks: History
  holidays: DayList
  extraSessions: DayList
  opens: Times
  closes: Times
}

export type ClosingTimes = Pick<Calendar, 'zone' | 'closes'>

export const CALENDARS = table.calendars as unknown as Record<string, Calendar>

const daysIn = memoize((list: DayList): Set<Day> => {
  let day = 0
  return new Set(list.match(/\d+/g)?.map((step) => (day += Number(step))))
})

const valueOn = (history: History, day: Day): string => (history.findLast(([since]) => since <= day) ?? history[0])[1]

export const momentOn = (day: Day, time: string, zone: string): number =>
  DateTime.fromISO(`${toIsoDate(day)}T${time}`, { zone }).toMillis()

/** In milliseconds since 1970. */
export function closeOn({ zone, closes }: ClosingTimes, day: Day): number {
  const unusual = Object.keys(closes.unusual).find((time) => daysIn(closes.unusual[time]).has(day))
  return momentOn(day, unusual ?? valueOn(closes.usual, day), zone)
}

export const isWorkingDay = (exchange: string, day: Day): boolean =>
  valueOn(CALENDARS[exchange].weeks, day).includes(weekdayOf(day))

export const isHoliday = (exchange: string, day: Day): boolean => daysIn(CALENDARS[exchange].holidays).has(day)

export function knowsHolidays(exchange: string, day: Day): boolean {
  const { known } = CALENDARS[exchange]
  return known !== null && day >= known[0] && day <= known[1]
}
