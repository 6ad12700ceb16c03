import { memoize } from 'es-toolkit'
import { DateTime } from 'luxon'
import exchanges from '@resources/exchanges.json'
import { DAY_MS, fallsOn, firstFrom, isWeekday, nextWeekday, toIsoDate, type Day } from './days'

interface Exchange {
  zone: string
  close: string
  suffixes: string[]
  /** What lists of stocks call it. */
  names: string[]
  /** The yearly ones, as rules for `fallsOn`. They serve only to name the day after the last price. */
  holidays?: string[]
  halfDays?: { close: string; dates: string[] }
}

export const EXCHANGES: Record<string, Exchange> = exchanges
export const DEFAULT_EXCHANGE = 'new-york'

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

/** The exchange that a suffix such as the .L of BP.L names. */
export function exchangeOfTicker(ticker: string): string | undefined {
  const suffix = /\.([A-Z]+)$/.exec(ticker)?.[1] ?? ''
  return Object.keys(EXCHANGES).find((name) => EXCHANGES[name].suffixes.includes(suffix))
}

export function exchangeNamed(name: string): string | undefined {
  const upper = name.toUpperCase()
  return Object.keys(EXCHANGES).find(
    (key) => key.toUpperCase() === upper.replace(' ', '-') || EXCHANGES[key].names.includes(upper)
  )
}

/** In milliseconds since 1970. */
export function closeOf(exchange: string, day: Day): number {
  const { zone, close, halfDays } = EXCHANGES[exchange]
  const time = halfDays?.dates.some((rule) => fallsOn(day, rule)) ? halfDays.close : close
  return DateTime.fromISO(`${toIsoDate(day)}T${time}`, { zone }).toMillis()
}

/**
 * Finds an item's session: the first trading day whose close comes after it. An item with no time of day counts as
 * after its date's close. Outside the known calendar, every weekday is taken for a trading day.
 */
export function sessionFinder(exchange: string, calendar: Day[]): (item: Publication) => Day {
  const closingOf = memoize((day: Day) => closeOf(exchange, day))

  return ({ publishedAt, timeKnown }) => {
    let day = Math.floor(publishedAt / DAY_MS) + (timeKnown ? -1 : 1)
    while (timeKnown && closingOf(day) <= publishedAt) day++
    if (day >= calendar[0] && day <= calendar[calendar.length - 1]) return calendar[firstFrom(calendar, day)]
    const weekday = isWeekday(day) ? day : nextWeekday(day)
    return day < calendar[0] ? Math.min(weekday, calendar[0]) : weekday
  }
}
