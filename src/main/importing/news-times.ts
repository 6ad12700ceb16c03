import { basename } from 'node:path'
import { stampReader, stampText } from './dates'
import type { Notes } from './notes'
import { splitClock, stampOfNumber, type Stamp } from './stamps'
import type { Row, Table } from './table'

/** What feeds write for a story that was never updated: a word such as null, a zero or one, or the first of all days. */
const NEVER = /^(\D*|[01](\.0)?|(0000-00-00|0001-01-01|1970-01-01).*)$/

/** A row's times as written, the usual one first. A date with no time beside it may be a trading day, and is none. */
export function timesIn(row: Row): string[] {
  const date = row.text('published') && row.text('date')
  const hasClock = date && (stampOfNumber(date) ?? splitClock(date)).time
  const times = [stampText(row), hasClock ? date : '', row.text('updated')].filter((text) => !NEVER.test(text))
  return times.length ? times : [stampText(row)]
}

/** A headline may have been rewritten since it first appeared, so its text is known only from the latest of its times. */
export function latestStampReader(
  table: Table,
  momentOf: (row: Row, stamp: Stamp) => number,
  notes: Notes
): (row: Row) => Stamp {
  const stampOf = stampReader(table, timesIn)
  const { date, published } = table.columns
  if (date !== undefined && published !== undefined)
    notes.add(`Files with two columns of dates, timed by "${table.layout.header[published]}"`, basename(table.file))

  function isLater(row: Row, stamp: Stamp, other: Stamp): boolean {
    if (stamp.time && other.time) return momentOf(row, stamp) > momentOf(row, other)
    return stamp.day === other.day ? Boolean(stamp.time) : stamp.day > other.day
  }

  return (row) => {
    const stamps = timesIn(row).map((text) => stampOf(row, text))
    const latest = stamps.reduce((best, stamp) => (isLater(row, stamp, best) ? stamp : best))
    if (latest !== stamps[0]) notes.add('Headlines with two times, of which the later counts', row.place)
    return latest
  }
}
