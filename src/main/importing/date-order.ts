import { memoize, once } from 'es-toolkit'
import { DateTime } from 'luxon'
import { DAY_MS, isWeekday, type Day } from '../market/days'
import { daysOf, type DateOrder } from './stamps'
import type { Row, Table } from './table'

const SHORT_DATE = /^\d\d\D\d\d\D\d\d$/
const ORDERS = ['dmy', 'mdy'] as const

const spoken = (day: Day, format = 'd MMMM'): string =>
  DateTime.fromMillis(day * DAY_MS, { zone: 'UTC', locale: 'en' }).toFormat(format)

/** From the first day to the last; endless if one is no day at all. */
function spanOf(days: (Day | undefined)[]): number {
  const known = days.filter((day) => day !== undefined).sort((a, b) => a - b)
  return known.length < days.length ? Infinity : known[known.length - 1] - known[0]
}

/** The files of one import mostly hold the same dates. */
const readings = memoize(daysOf)

/** Reads a table's dates, all in one order: the one that the table proves, or else the user's. */
export function dayReader(table: Table, datesIn: (row: Row) => string[]): (row: Row, date: string) => Day | undefined {
  const answer = table.answers.dateOrder
  const written = once(() => {
    const dates = new Set<string>()
    table.find((row): undefined => void datesIn(row).forEach((date) => dates.add(date)))
    return [...dates]
  })
  function orderShownBy(date: string): DateOrder | undefined {
    const { dmy, mdy } = readings(date)
    return (dmy === undefined) === (mdy === undefined) ? undefined : dmy === undefined ? 'mdy' : 'dmy'
  }
  const proven = once(() => table.find((row) => datesIn(row).map(orderShownBy).find(Boolean)))
  /** The table's days in each order, sorted. */
  const inEachOrder = once(() => {
    const all = written()
      .map(readings)
      .filter(({ dmy, mdy }) => dmy !== undefined && mdy !== undefined)
    return ORDERS.map((order) => all.map((days) => days[order] as Day).sort((a, b) => a - b))
  })
  const keepToWeekdays = once(() => inEachOrder().map((days) => days.every(isWeekday)))

  /** 24/03/13 and 24/03/14 are a day apart, and not a year. Undefined where neither reading keeps the days closer. */
  const yearFirst = once(() => {
    const dates = written().filter((date) => SHORT_DATE.test(date))
    const first = dates.map((date) => readings(`20${date}`).dmy)
    const spanLast = Math.min(...ORDERS.map((order) => spanOf(dates.map((date) => readings(date)[order]))))
    if (first.some((day) => day === undefined || day * DAY_MS > Date.now() + DAY_MS)) return false
    // A prior's dates need not lie close together.
    const spanTells = table.layout.kind !== 'prior' || spanLast === Infinity
    if (spanTells && spanOf(first) !== spanLast) return spanOf(first) < spanLast
    return answer ? answer === 'ymd' : dates[0].includes('.') ? false : undefined
  })

  /** A spreadsheet that expects the other order turns the dates that it can into wrong ones, and leaves the rest as text. */
  const halfConverted = once(() => {
    const typed = /\.xls.$/i.test(table.file) ? written().filter((date) => /^\d{4}-/.test(date)) : []
    return typed.length > 0 && typed.every((date) => Number(date.slice(8)) <= 12)
  })

  function doubtAbout(row: Row, date: string): Error {
    const [dayFirst, monthFirst] = inEachOrder()
    const fits = keepToWeekdays()
    const span = (sorted: Day[]) => `${spoken(sorted[0])} to ${spoken(sorted[sorted.length - 1])}`
    const hint = fits[0] === fits[1] ? '' : ` Only ${fits[0] ? 'day' : 'month'} first keeps to weekdays.`
    const { dmy = 0, mdy = 0 } = readings(date)
    const ranges = `The file runs from ${span(dayFirst)} with the day first, or from ${span(monthFirst)} with the month first.`
    // A prior's dates are no run of trading days.
    const evidence = table.layout.kind === 'prior' ? '' : ` ${ranges}${hint}`
    const problem = `${date} could be ${spoken(dmy)} or ${spoken(mdy)}.${evidence}`
    return row.error('ambiguous-dates', `${problem} Choose the order.`, 'dateOrder')
  }

  return (row, date) => {
    const days = readings(date)
    if (SHORT_DATE.test(date) && yearFirst() !== false) {
      const first = readings(`20${date}`).dmy as Day
      if (yearFirst() || (first === days.dmy && first === days.mdy)) return first
      const both = [days.dmy ?? days.mdy ?? first, first].map((day) => spoken(day, 'd MMMM y')).join(' or ')
      throw row.error('ambiguous-dates', `${date} could be ${both}. Choose the order.`, 'dateOrder')
    }
    if (days.dmy === days.mdy) return days.dmy
    if (halfConverted()) {
      const problem = `${date} is text among real dates, whose day and month the spreadsheet may have swapped`
      throw row.error('mixed-dates', `${problem}. Import the file that the workbook was made from.`)
    }
    // Those who write dots put the day first, unless that alone would make a weekend trade.
    const dotsFit = () => date.includes('.') && (keepToWeekdays()[0] || !keepToWeekdays()[1])
    const order = proven() ?? ORDERS.find((each) => each === answer) ?? (dotsFit() ? 'dmy' : undefined)
    if (!order) throw doubtAbout(row, date)
    return days[order]
  }
}
