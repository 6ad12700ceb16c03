import { basename } from 'node:path'
import { DateTime } from 'luxon'
import { SCORE_NAMES, SCORE_SCALES, type ImportOptions } from '@contract/datasets'
import { DAY_MS } from '../market/days'
import type { Headline } from '../market/delivery'
import { stampReader, type Stamp } from './dates'
import type { Notes } from './notes'
import { numberReader } from './numbers'
import type { Row, Table } from './table'
import { tickerReader } from './tickers'

/** Feeds that know only the date write midnight. Above this share of a layout's items, midnight means just that. */
const PLAUSIBLE_MIDNIGHTS = 0.01

function momentOf(row: Row, { day, time = 0, offset }: Stamp, timezone: string | undefined): number {
  const wallClock = day * DAY_MS + time
  if (offset !== undefined) return wallClock - offset * 60_000
  if (timezone)
    return DateTime.fromMillis(wallClock, { zone: 'UTC' }).setZone(timezone, { keepLocalTime: true }).toMillis()
  throw row.error(
    'no-timezone',
    'the time has no zone, and the zone decides its trading day. Name one, such as America/New_York or UTC.',
    'timezone'
  )
}

function scoreReader(table: Table, options: ImportOptions): (row: Row) => Float32Array | undefined {
  if (!SCORE_NAMES.every((name) => name in table.columns)) return () => undefined
  const numberOf = numberReader(table, SCORE_NAMES, options.decimal)
  return (row) => {
    const scores = SCORE_NAMES.map((name) => numberOf(row, name))
    if (scores.every(Number.isNaN)) return undefined
    SCORE_NAMES.forEach((name, index) => {
      const [low, high] = SCORE_SCALES[name]
      if (scores[index] >= low && scores[index] <= high) return
      throw row.error(
        'bad-score',
        `${name} is "${row.text(name)}" and must be from ${low} to ${high}. Correct it, or leave all five scores empty.`
      )
    })
    return Float32Array.from(scores)
  }
}

/** Gathers the headlines of any number of tables. */
export class NewsCollector {
  private readonly items: Headline[] = []
  /** By header: its count of items, and those at midnight with the moment that they would be if that is meant. */
  private readonly layouts = new Map<string, { count: number; midnights: Map<Headline, number> }>()

  constructor(
    private readonly options: ImportOptions,
    private readonly notes: Notes
  ) {}

  read(table: Table): void {
    const { options, notes } = this
    const [tickerOf, stampOf, scoresOf] = [
      tickerReader(table),
      stampReader(table, options.dateOrder),
      scoreReader(table, options)
    ]
    const scoreColumns = SCORE_NAMES.filter((name) => name in table.columns).length
    if (scoreColumns % SCORE_NAMES.length)
      notes.add('Files whose scores were left out for not having all five', basename(table.file))
    const timezone = /utc/i.test(table.header[table.columns.published ?? -1] ?? '') ? 'UTC' : options.timezone
    const layout = this.layouts.get(table.header.join()) ?? { count: 0, midnights: new Map<Headline, number>() }
    this.layouts.set(table.header.join(), layout)

    table.scan((row): undefined => {
      const headline = row.text('headline')
      if (!headline)
        return void notes.add('Rows skipped for having no headline', `${basename(table.file)}, line ${row.line}`)
      const stamp = stampOf(row)
      const publishedAt = stamp.time ? momentOf(row, stamp, timezone) : stamp.day * DAY_MS
      const item = {
        ticker: tickerOf(row),
        publishedAt,
        timeKnown: Boolean(stamp.time),
        headline,
        features: scoresOf(row)
      }
      if (stamp.time === 0 && (timezone || stamp.offset !== undefined))
        layout.midnights.set(item, momentOf(row, stamp, timezone))
      layout.count++
      this.items.push(item)
    })
  }

  finish(): Headline[] {
    for (const { count, midnights } of this.layouts.values()) {
      if (midnights.size > PLAUSIBLE_MIDNIGHTS * count) continue
      for (const [item, publishedAt] of midnights) Object.assign(item, { publishedAt, timeKnown: true })
    }
    for (const { ticker, timeKnown } of this.items) {
      if (!timeKnown) this.notes.add('Headlines with no time of day, counted as after the close', ticker)
    }
    return this.items
  }
}
