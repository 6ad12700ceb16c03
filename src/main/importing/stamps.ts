import { once } from 'es-toolkit'
import { Info } from 'luxon'
import { DAY_MS, type Day } from '../market/days'

export type DateOrder = 'dmy' | 'mdy'

/** A time of day, as written. */
export interface Clock {
  /** Milliseconds since midnight. */
  time?: number
  /** Minutes east of UTC. */
  offset?: number
  zone?: string
}
export type Stamp = Clock & { day: Day }

/** Writers use a zone's winter and summer names loosely, so each stands for the zone. CST and IST name several. */
const ZONES: Record<string, string> = {
  'E[SD]?T': 'America/New_York',
  'CD?T': 'America/Chicago',
  'P[SD]?T': 'America/Los_Angeles',
  'CES?T|MES?Z': 'Europe/Berlin',
  BST: 'Europe/London',
  JST: 'Asia/Tokyo',
  HKT: 'Asia/Hong_Kong'
}
const CLOCK = new RegExp(
  String.raw`(?:^|T|[\s,]+(?:at )?|(?<=日))(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?|Uhr|h\b)?\s*` +
    String.raw`(?:(Z|(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|UTC|GMT)|(${Object.keys(ZONES).join('|')})\b)?`,
  'i'
)
/** A weekday in Japanese, Chinese or Korean, or the name that JavaScript writes after an offset. */
const ASIDE = /\s*[(（](?:星期|周)?[\p{sc=Han}\p{sc=Hangul}][)）]|(?<=GMT[+-]\d{4}) \(.*\)$/u
const COMPACT = /^((?:19|20)\d{6})[T ]?([0-2]\d)([0-5]\d)([0-5]\d)?(Z|[+-][\d:]+)?$/
const YEAR_FIRST = /^(\d{4})(?:\s*[-/.年년]\s*(\d\d?)\s*[-/.月월]\s*(\d\d?)\s*[.日일]?|(\d\d)(\d\d)(?:\.0)?)$/
const YEAR_LAST = /^(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/
/** Spreadsheets count days from 30 December 1899, unless a workbook says otherwise. */
const SPREADSHEET_EPOCH = -25_569
/** The milliseconds, and then any digits for micro- and nanoseconds, which are too many for a number to hold. */
const SINCE_1970 = /^([3-9]\d{11}|[1-3]\d{12})(?:\d{3}){0,2}(?:\.\d+)?$/
/** How Python and R write such a count in full. A spreadsheet's 1.71E+18 has lost its digits. */
const SCIENTIFIC = /^\d\.\d+e\+1[124578]$/

const plain = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()
const LOCALES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl']
const weekdayNames = once(() => LOCALES.flatMap((locale) => Info.weekdays('long', { locale }).map(plain)))
const monthNames = once(() =>
  LOCALES.flatMap((locale) => Info.months('long', { locale }).map((name, index) => [plain(name), index + 1] as const))
)

function dayOf(year: number, month: number, date: number): Day | undefined {
  // Two-digit years are read as spreadsheets do, but no price lies in the future.
  const fullYear = year >= 100 ? year : year + (year + 2000 <= new Date().getUTCFullYear() ? 2000 : 1900)
  const moment = new Date(Date.UTC(fullYear, month - 1, date))
  const real = moment.getUTCMonth() === month - 1 && fullYear >= 1800 && fullYear <= 2200
  return real ? moment.getTime() / DAY_MS : undefined
}

/** "6 March 2024", "6. März 2024", "06-Mar-24", or what is left of "Wed Mar 06 15:45:02 +0000 2024". */
function dayWithMonthName(text: string): Day | undefined {
  const words = plain(text).replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)|\bde\b/g, '')
  const names = words.match(/[a-z]+/g) ?? []
  const numbers = (words.match(/\d+/g) ?? []).map(Number)
  if (names.length !== 1 || names[0].length < 3 || numbers.length !== 2) return
  const [date, year] = numbers[0] > 31 ? numbers.reverse() : numbers
  const written = names[0].replace('mrz', 'mar')
  return dayOf(year, monthNames().find(([name]) => name.startsWith(written))?.[1] ?? 0, date)
}

export function splitClock(written: string): Clock & { date: string } {
  const text = written
    .replace(ASIDE, '')
    .replace(COMPACT, (_, date, h, m, s = '00', zone = '') => `${date} ${h}:${m}:${s}${zone}`)
  const match = CLOCK.exec(text)
  if (!match) return { date: text }
  const [clock, hours, minutes] = match
  const [seconds = '0', half, offset, zone] = match.slice(3) as (string | undefined)[]
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours)
  if (hour > 23 || Number(minutes) > 59) return { date: text }
  const [, sign, zoneHours = 0, zoneMinutes = 0] = /([+-])(\d\d?)(?::?(\d\d))?$/.exec(offset ?? '') ?? []
  return {
    date: text.replace(clock, ' ').trim(),
    time: Math.round(((hour * 60 + Number(minutes)) * 60 + Number(seconds.replace(',', '.'))) * 1000),
    offset: offset === undefined ? undefined : (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)),
    zone: zone && Object.entries(ZONES).find(([names]) => new RegExp(`^(${names})$`, 'i').test(zone))?.[1]
  }
}

/** Seconds, or milli-, micro- or nanoseconds since 1970, or a spreadsheet's day number. */
export function stampOfNumber(text: string, dayZero: Day = SPREADSHEET_EPOCH): Stamp | undefined {
  const split = (milliseconds: number) => ({ day: Math.floor(milliseconds / DAY_MS), time: milliseconds % DAY_MS })
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return { ...split(Math.round(Number(text) * 1000)), offset: 0 }
  const counted = SINCE_1970.exec(SCIENTIFIC.test(text) ? String(Number(text)) : text)
  if (counted) return { ...split(Number(counted[1])), offset: 0 }
  if (!/^[2-6]\d{4}([.,]\d+)?$/.test(text)) return
  return split(Math.round((Number(text.replace(',', '.')) + dayZero) * 86_400) * 1000)
}

/** The day in each order. They differ only for the likes of 02/04/2024. */
export function daysOf(date: string): Record<DateOrder, Day | undefined> {
  const iso = YEAR_FIRST.exec(date)
  const parts = YEAR_LAST.exec(date)
  if (parts) {
    const [first, second, year] = [parts[1], parts[3], parts[4]].map(Number)
    return { dmy: dayOf(year, second, first), mdy: dayOf(year, first, second) }
  }
  const [, year, month, day, compactMonth, compactDay] = (iso ?? []) as (string | undefined)[]
  const only = iso
    ? dayOf(Number(year), Number(month ?? compactMonth), Number(day ?? compactDay))
    : dayWithMonthName(date)
  // Only now, since "Mar" is a month before it is a Tuesday.
  const [, word, rest] = (only === undefined && /^([\p{L}-]{2,})\.?,? +(.+)/u.exec(date)) || []
  if (word && rest && weekdayNames().some((name) => name.startsWith(plain(word)))) return daysOf(rest)
  return { dmy: only, mdy: only }
}

/** A bare number is taken for a date only if `counted`, since a volume or a code may look like one. */
export function looksLikeDate(text: string, counted = false): boolean {
  if (text.length < 5 || text.length > 70 || !/\d/.test(text)) return false
  if (/^\d{4}-\d\d-\d\d/.test(text) || (counted && stampOfNumber(text))) return true
  const { dmy, mdy } = daysOf(splitClock(text).date)
  return (dmy ?? mdy) !== undefined
}
