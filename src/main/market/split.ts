import { mapValues } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { Period, Split } from '@contract/runs'
import type { DateRange } from '@contract/values'
import { firstFrom, fromIsoDate, spacingOf, toIsoDate, type Day } from './days'

/** Indices into a market's days; `end` is not included. */
export interface Span {
  start: number
  end: number
}

export interface SplitDates {
  trainFrom?: string
  validFrom?: string
  testFrom?: string
  testTo?: string
  /** Where validation and testing begin, as shares of the days, if no dates are given. */
  shares?: [number, number]
}

const MIN_DAYS: Record<Period, number> = { train: 60, valid: 5, test: 5 }
const PERIOD_NAMES: Record<Period, string> = { train: 'training', valid: 'validation', test: 'test' }

export const spanOf = (days: Day[], { from, to }: DateRange): Span => ({
  start: firstFrom(days, fromIsoDate(from)),
  end: firstFrom(days, fromIsoDate(to) + 1)
})

export const spansOf = (days: Day[], split: Split): Record<Period, Span> =>
  mapValues(split, (range) => spanOf(days, range))

/** Divides the days in order: at the dates given, or else 80/10/10, with `gap` days unused before each later period. */
export function splitDays(days: Day[], dates: SplitDates, gap = 0): Split {
  const spacing = spacingOf(days)
  if (spacing !== 'daily')
    throw new UserError(
      'not-daily',
      `These are ${spacing} bars, and forecasts are for the next day. Import daily prices.`
    )
  if (!dates.validFrom !== !dates.testFrom) {
    const missing = dates.validFrom ? 'testFrom' : 'validFrom'
    throw new UserError('split', 'Give the first validation day and the first test day together.', missing)
  }
  if (dates.validFrom && dates.testFrom && dates.testFrom <= dates.validFrom) {
    throw new UserError('split', 'The first test day has to come after the first validation day.')
  }
  const at = (date: string | undefined, share: number, offset = 0): number =>
    date ? firstFrom(days, fromIsoDate(date) + offset) : Math.floor(share * days.length)
  const start = at(dates.trainFrom, 0)
  const valid = at(dates.validFrom, dates.shares?.[0] ?? 0.8)
  const test = at(dates.testFrom, dates.shares?.[1] ?? 0.9)
  const end = at(dates.testTo, 1, 1)
  const spans = {
    train: { start, end: valid - gap },
    valid: { start: valid, end: test - gap },
    test: { start: test, end }
  }

  return mapValues(spans, (span, period) => {
    const count = Math.max(0, span.end - span.start)
    if (count >= MIN_DAYS[period]) return { from: toIsoDate(days[span.start]), to: toIsoDate(days[span.end - 1]) }
    const covered = days.length ? `${toIsoDate(days[0])} to ${toIsoDate(days[days.length - 1])}` : 'no days'
    throw new UserError(
      count ? 'too-few-days' : 'empty-split',
      `The ${PERIOD_NAMES[period]} period has ${count} trading days and needs at least ${MIN_DAYS[period]}. ` +
        `The prices cover ${covered}. Import a longer history${dates.validFrom ? ' or choose other dates' : ''}.`
    )
  })
}
