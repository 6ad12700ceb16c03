import firstClosingTimes from '@resources/first-closing-times.json'
import { CALENDARS, closeOn, momentOn, type ClosingTimes } from './calendars'
import { fallsOn, type Day } from './days'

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

/** By the `times` that a version of a data set was stored with, which are null before format 5. */
export function storedCloseOf(exchange: string, day: Day, times: Record<string, ClosingTimes> | null): number {
  if (times) return closeOn(times[exchange], day)
  const { zone, close, halfDays } = FIRST_CLOSING_TIMES[exchange]
  return momentOn(day, halfDays?.dates.some((rule) => fallsOn(day, rule)) ? halfDays.close : close, zone)
}
