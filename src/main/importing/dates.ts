import { memoize, once } from 'es-toolkit'
import { DateTime } from 'luxon'
import { DAY_MS, isWeekday, type Day } from '../market/days'
import { daysOf, splitClock, stampOfNumber, type DateOrder, type Stamp } from './stamps'
import type { Row, Table } from './table'

/** A time column may hold 093000, a spreadsheet's fraction of a day, or a time as it is usually written. */
function clockText(time: string): string {
  if (/^0[.,]\d+$/.test(time))
    return new Date(Math.round(Number(time.replace(',', '.')) * 86_400) * 1000).toISOString().slice(11, 19)
  return /^(0|\d{3,6})$/.test(time) ? time.padStart(time.length > 4 ? 6 : 4, '0').replace(/(\d\d)(?=\d)/g, '$1:') : time
}

export function stampText(row: Row): string {
  const [published, time] = [row.text('published'), row.text('time')]
  const date = published || row.text('date')
  if (!time || !date || (published && splitClock(published).time)) return date || time
  const clock = clockText(time)
  // A time column may hold the whole moment.
  return /^\d\d?:\d\d/.test(clock) ? `${splitClock(date).date} ${clock}` : published || time
}

const spoken = (day: Day): string => DateTime.fromMillis(day * DAY_MS, { zone: 'UTC', locale: 'en' }).toFormat('d MMMM')

/** The table's days in each order, sorted. */
function readingsOf(table: Table): [dayFirst: Day[], monthFirst: Day[]] {
  const days = [new Set<Day>(), new Set<Day>()]
  table.find((row): undefined => {
    const { dmy, mdy } = daysOf(splitClock(stampText(row)).date)
    if (dmy !== undefined && mdy !== undefined) [dmy, mdy].forEach((day, order) => days[order].add(day))
  })
  return days.map((each) => [...each].sort((a, b) => a - b)) as [Day[], Day[]]
}

const SHORT_DATE = /^\d\d\D\d\d\D\d\d$/

/** In 24/03/13 and 24/03/14 the last number is the day: daily rows do not step by years. */
function isYearFirst(table: Table): boolean {
  const seen = new Set<string>()
  table.find((row) => seen.add(splitClock(stampText(row)).date).size > 9 || undefined)
  return seen.size > 1 && new Set(seen.values().map((date) => date.slice(0, 5))).size <= Math.ceil(seen.size / 3)
}

/** Gives the range that each order would make of the table, and says so if only one keeps to weekdays. */
function doubtAbout(row: Row, date: string): Error {
  const [dayFirst, monthFirst] = readingsOf(row.table)
  const span = (sorted: Day[]) => `${spoken(sorted[0])} to ${spoken(sorted[sorted.length - 1])}`
  const fits = [dayFirst, monthFirst].map((each) => each.every(isWeekday))
  const hint = fits[0] === fits[1] ? '' : ` Only ${fits[0] ? 'day' : 'month'} first keeps to weekdays.`
  const { dmy = 0, mdy = 0 } = daysOf(date)
  const ranges = `The file runs from ${span(dayFirst)} with the day first, or from ${span(monthFirst)} with the month first.`
  return row.error(
    'ambiguous-dates',
    `${date} could be ${spoken(dmy)} or ${spoken(mdy)}. ${ranges}${hint} Choose the order.`,
    'dateOrder'
  )
}

/** Reads a table's dates, all in one order of day and month: the one that the table proves, or else the user's. */
export function stampReader(table: Table): (row: Row) => Stamp {
  const readings = memoize(daysOf)
  const proven = once(() =>
    table.find((row): DateOrder | undefined => {
      const { dmy, mdy } = readings(splitClock(stampText(row)).date)
      return (dmy === undefined) === (mdy === undefined) ? undefined : dmy === undefined ? 'mdy' : 'dmy'
    })
  )

  const yearFirst = once(() => isYearFirst(table))
  // Those who write dots put the day first, unless that alone would make a weekend trade.
  const dotsFit = once(() => {
    const [dayFirst, monthFirst] = readingsOf(table).map((days) => days.every(isWeekday))
    return dayFirst || !monthFirst
  })

  function readDay(row: Row, written: string): Day | undefined {
    const date = SHORT_DATE.test(written) && yearFirst() ? `20${written}` : written
    const days = readings(date)
    if (days.dmy === days.mdy) return days.dmy
    const order = proven() ?? table.answers.dateOrder ?? (date.includes('.') && dotsFit() ? 'dmy' : undefined)
    if (!order) throw doubtAbout(row, date)
    return days[order]
  }

  return (row) => {
    const text = stampText(row)
    const counted = stampOfNumber(text)
    if (counted) return counted
    const { date, time, offset, zone } = splitClock(text)
    const day = stampOfNumber(date)?.day ?? readDay(row, date)
    if (day !== undefined) return { day, time, offset, zone }
    throw row.error('bad-date', `"${text}" is not a date. Write it like 2024-03-15 or 2024-03-15 09:30-04:00.`)
  }
}
