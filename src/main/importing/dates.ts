import { once } from 'es-toolkit'
import { DateTime, Info } from 'luxon'
import type { ImportOptions } from '@contract/datasets'
import { DAY_MS, type Day } from '../market/days'
import type { Row, Table } from './table'

type DateOrder = NonNullable<ImportOptions['dateOrder']>

/** A date and perhaps a time, as written. */
export interface Stamp {
  day: Day
  /** Milliseconds since midnight. */
  time?: number
  /** Minutes east of UTC. */
  offset?: number
}

const CLOCK =
  /(?:^|[T\s,]+)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?\s*(Z|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?|UTC|GMT)?/i
const YEAR_FIRST = /^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))$/
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/
const MONTHS = Info.months('short', { locale: 'en' }).map((month) => month.toLowerCase())
/** Spreadsheets count days from 30 December 1899. */
const SPREADSHEET_EPOCH = -25_569

function dayOf(year: number, month: number, date: number): Day | undefined {
  // Two-digit years are read as spreadsheets do, but no price lies in the future.
  const fullYear = year >= 100 ? year : year + (year + 2000 <= new Date().getUTCFullYear() ? 2000 : 1900)
  const moment = new Date(Date.UTC(fullYear, month - 1, date))
  const real = moment.getUTCMonth() === month - 1 && fullYear >= 1800 && fullYear <= 2200
  return real ? moment.getTime() / DAY_MS : undefined
}

/** "6 March 2024", "Mar 6, 2024", "06-Mar-24", or what is left of "Wed Mar 06 15:45:02 +0000 2024". */
function dayWithMonthName(text: string): Day | undefined {
  const words = text.toLowerCase().replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)/g, '')
  const [names, numbers] = [words.match(/[a-z]+/g) ?? [], (words.match(/\d+/g) ?? []).map(Number)]
  if (names.length !== 1 || numbers.length !== 2) return
  const [date, year] = numbers[0] > 31 ? numbers.reverse() : numbers
  return dayOf(year, MONTHS.indexOf(names[0].slice(0, 3)) + 1, date)
}

function splitClock(text: string): Omit<Stamp, 'day'> & { date: string } {
  const match = CLOCK.exec(text)
  if (!match) return { date: text }
  const [clock, hours, minutes, seconds = '0', half, zone] = match as (string | undefined)[] as [
    string,
    string,
    string,
    ...(string | undefined)[]
  ]
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours)
  if (hour > 23 || Number(minutes) > 59) return { date: text }
  const [, sign, zoneHours = 0, zoneMinutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zone ?? '') ?? []
  return {
    date: text.replace(clock, ' ').trim(),
    time: Math.round(((hour * 60 + Number(minutes)) * 60 + Number(seconds.replace(',', '.'))) * 1000),
    offset: zone === undefined ? undefined : (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes))
  }
}

/** Seconds or milliseconds since 1970, or a spreadsheet's day number. */
function fromNumber(text: string): Stamp | undefined {
  const split = (milliseconds: number) => ({ day: Math.floor(milliseconds / DAY_MS), time: milliseconds % DAY_MS })
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return { ...split(Math.round(Number(text) * 1000)), offset: 0 }
  if (/^\d{12,13}$/.test(text) && Number(text) < 4e12 && !/^(19|20)\d{10}$/.test(text))
    return { ...split(Number(text)), offset: 0 }
  if (/^[2-6]\d{4}(\.\d+)?$/.test(text)) return split(Math.round((Number(text) + SPREADSHEET_EPOCH) * 86_400) * 1000)
}

function stampText(row: Row): string {
  const [published, date, time] = [row.text('published'), row.text('date'), row.text('time')]
  // A time column may hold the whole moment.
  return published || (/\d{4}/.test(time) ? time : `${date} ${time}`.trim())
}

/** Reads a table's dates, all in one order of day and month. */
export function stampReader(table: Table, stated?: DateOrder): (row: Row) => Stamp {
  const shown = once(() =>
    table.scan((row): DateOrder | undefined => {
      const [, first, separator, second] = YEAR_LAST.exec(splitClock(stampText(row)).date) ?? []
      if (Number(second) > 12) return 'mdy'
      return Number(first) > 12 || separator === '.' ? 'dmy' : undefined
    })
  )

  function readDay(row: Row, date: string): Day | undefined {
    const iso = YEAR_FIRST.exec(date)
    if (iso) return dayOf(Number(iso[1]), Number(iso[2] ?? iso[4]), Number(iso[3] ?? iso[5]))
    const parts = YEAR_LAST.exec(date)
    if (!parts) return dayWithMonthName(date)
    const [first, second, year] = [parts[1], parts[3], parts[4]].map(Number)
    const readings = { dmy: dayOf(year, second, first), mdy: dayOf(year, first, second) }
    const order = stated ?? shown()
    if (order || readings.dmy === readings.mdy) return readings[order ?? 'dmy']
    const [dmy, mdy] = Object.values(readings).map((day) =>
      DateTime.fromMillis((day ?? 0) * DAY_MS, { zone: 'UTC', locale: 'en' }).toFormat('d MMMM')
    )
    throw row.error(
      'ambiguous-dates',
      `${date} could be ${dmy} or ${mdy}. Write dates like 2024-03-15, or choose a date order.`,
      'dateOrder'
    )
  }

  return (row) => {
    const text = stampText(row)
    const counted = fromNumber(text)
    if (counted) return counted
    const { date, time, offset } = splitClock(text)
    const day = readDay(row, date)
    if (day === undefined)
      throw row.error('bad-date', `"${text}" is not a date. Write it like 2024-03-15 or 2024-03-15 09:30-04:00.`)
    return { day, time, offset }
  }
}
