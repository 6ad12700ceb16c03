import type { DateRange } from '@contract/values'

/** A calendar date, as days since 1970-01-01. */
export type Day = number

export const DAY_MS = 86_400_000

export const toIsoDate = (day: Day): string => new Date(day * DAY_MS).toISOString().slice(0, 10)
export const fromIsoDate = (date: string): Day => Date.parse(date) / DAY_MS

export const isWeekday = (day: Day): boolean => new Date(day * DAY_MS).getUTCDay() % 6 !== 0

export function nextWeekday(day: Day): Day {
  return isWeekday(day + 1) ? day + 1 : nextWeekday(day + 1)
}

/** The index of the first of the sorted days that is not before `day`; their count if there is none. */
export function firstFrom(days: ArrayLike<Day>, day: Day): number {
  let low = 0
  let high = days.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (days[middle] < day) low = middle + 1
    else high = middle
  }
  return low
}

/** From the first of the sorted days to the last. */
export function rangeOf(days: ArrayLike<Day>): DateRange | null {
  return days.length ? { from: toIsoDate(days[0]), to: toIsoDate(days[days.length - 1]) } : null
}

const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat']

export const weekdayOf = (day: Day): string => WEEKDAYS[new Date(day * DAY_MS).getUTCDay()]

/** A rule is `12-25`, or a weekday within some dates such as `Fri 11-23 11-29`. */
export function fallsOn(day: Day, rule: string): boolean {
  const date = toIsoDate(day).slice(5)
  const [first, from = first, to = from] = rule.split(' ')
  return date >= from && date <= to && (first === from || first === weekdayOf(day))
}

const ENOUGH_BARS = 5

/** Where sorted days are a week or a month apart throughout. Holidays move such bars by a few days. */
export function spacingOf(days: Day[]): 'daily' | 'weekly' | 'monthly' {
  const gaps = days
    .slice(1)
    .map((day, before) => day - days[before])
    .sort((a, b) => a - b)
  if (days.length < ENOUGH_BARS || gaps[Math.floor(gaps.length / 4)] < 4) return 'daily'
  return gaps[gaps.length >> 1] < 20 ? 'weekly' : 'monthly'
}
