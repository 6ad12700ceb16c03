import { memoize } from 'es-toolkit'
import { DateTime, Info } from 'luxon'
import { DAY_MS } from '../market/days'
import { DATE_FIELDS } from './columns'
import type { Stamp } from './stamps'
import type { Row, Table } from './table'

const QUARTER_HOUR_MS = 900_000

/** Returns a function from a zone's wall clock to the moment. Clocks change only on the quarter hour. */
const clockIn = memoize((zone: string) => {
  const shiftAt = memoize((quarter: number) => {
    const wall = DateTime.fromMillis(quarter * QUARTER_HOUR_MS, { zone: 'UTC' })
    // The hour that autumn repeats is taken for its second passing, so that no headline is known too soon.
    const moments = wall.setZone(zone, { keepLocalTime: true }).getPossibleOffsets()
    return Math.max(...moments.map((moment) => moment.toMillis())) - wall.toMillis()
  })
  return (wall: number) => wall + shiftAt(Math.floor(wall / QUARTER_HOUR_MS))
})

/** A local time that had its offset added, and not taken away, is early by twice that offset. */
function unreversed(claimed: number, zone: string): number {
  const offsetAt = (moment: number) => Info.normalizeZone(zone).offset(moment) * 60_000
  return claimed - 2 * offsetAt(claimed - 2 * offsetAt(claimed))
}

/** Returns a function that gives the moment of a headline's stamp, and says whether it can without asking. */
export function momentReader(table: Table) {
  const { answers, habits, layout, columns } = table
  const headed = /(?:utc|gmt)\s*([+-]\d\d?(?::\d\d)?)?/i.exec(
    DATE_FIELDS.map((field) => layout.header[columns[field] ?? -1]).join()
  )
  const usualZone = headed ? `UTC${headed.at(1) ?? ''}` : answers.timezone

  function corrected(row: Row, claimed: number, zone: string): number {
    if (answers.clock) return answers.clock === 'correct' ? unreversed(claimed, zone) : claimed
    const hours = (unreversed(claimed, zone) - claimed) / 3_600_000
    const problem = `files with these columns say UTC but are known to be early, here by ${hours} hours, which would put some news a day too soon`
    throw row.error('early-clock', `${problem}. Choose whether to correct the clock.`, 'clock')
  }

  function momentOf(row: Row, { day, time = 0, offset, zone = usualZone }: Stamp): number {
    const wall = day * DAY_MS + time
    if (offset === 0 && habits.reversedOffsetOf) return corrected(row, wall, habits.reversedOffsetOf)
    if (offset !== undefined) return wall - offset * 60_000
    if (zone) return zone === 'UTC' ? wall : clockIn(zone)(wall)
    const example = habits.likelyZone
      ? `Confirm it: this vendor's is usually ${habits.likelyZone}`
      : 'Name one, such as America/New_York or UTC'
    throw row.error(
      'no-timezone',
      `the time has no zone, and the zone decides its trading day. ${example}.`,
      'timezone'
    )
  }

  const isCertain = ({ offset, zone = usualZone }: Stamp) =>
    !habits.reversedOffsetOf && (offset !== undefined || Boolean(zone))
  return { momentOf, isCertain }
}
