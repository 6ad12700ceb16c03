import { Info } from 'luxon'
import { dayReader } from './date-order'
import { splitClock, stampOfNumber, type Clock, type Stamp } from './stamps'
import type { Row, Table } from './table'

/** A time column may hold 093000, 14.30, 9 AM, a spreadsheet's fraction of a day, or a time as it is usually written. */
function clockText(time: string): string {
  if (/^0[.,]\d+$/.test(time))
    return new Date(Math.round(Number(time.replace(',', '.')) * 86_400) * 1000).toISOString().slice(11, 19)
  if (/^\d\d?(\.[0-5]\d\b| ?[ap]m)/i.test(time))
    return time.replace(/(?<=^\d\d?)(?:\.(\d\d))?(?!\d)/, (_, minutes = '00') => `:${minutes}`)
  return /^(0|\d{3,6})$/.test(time) ? time.padStart(time.length > 4 ? 6 : 4, '0').replace(/(\d\d)(?=\d)/g, '$1:') : time
}

export function stampText(row: Row): string {
  const published = row.text('published')
  const time = row.text('time')
  const date = published || row.text('date')
  if (!time || !date || (published && splitClock(published).time)) return date || time
  const clock = clockText(time)
  // A time column may hold the whole moment.
  return /^\d\d?:\d\d/.test(clock) ? `${splitClock(date).date} ${clock}` : published || time
}

/** What a column of zones says, such as UTC, EST, +02:00 or Europe/Paris. */
function zoneIn(row: Row): Clock {
  const written = row.text('zone')
  if (!written) return {}
  const { date: rest, offset, zone } = splitClock(`0:00 ${written}`)
  if (!rest) return { offset, zone }
  if (written.includes('/') && Info.isValidIANAZone(written)) return { zone: written }
  throw row.error(
    'bad-date',
    `"${written}" is not a time zone. Write it like UTC, -04:00 or America/New_York, or leave the column out.`,
    'columns'
  )
}

/** `textsIn` gives all of a row's dates, since any of them may show the order of day and month. */
export function stampReader(
  table: Table,
  textsIn = (row: Row) => [stampText(row)]
): (row: Row, text?: string) => Stamp {
  const { dayZero } = table.sheet
  const dayOf = dayReader(table, (row) => textsIn(row).map((text) => splitClock(text).date))
  return (row, text = stampText(row)) => {
    const counted = stampOfNumber(text, dayZero)
    if (counted) return counted
    const { date, time, offset, zone } = splitClock(text)
    const day = stampOfNumber(date, dayZero)?.day ?? dayOf(row, date)
    const isBare = time !== undefined && offset === undefined && !zone
    if (day !== undefined) return { day, time, offset, zone, ...(isBare && zoneIn(row)) }
    throw row.error('bad-date', `"${text}" is not a date. Write it like 2024-03-15 or 2024-03-15 09:30-04:00.`)
  }
}
