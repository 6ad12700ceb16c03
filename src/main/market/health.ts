import type { Stock } from '@contract/datasets'
import type { Finding, Repairs } from '@contract/health'
import { counted } from '@contract/wording'
import type { Series } from './bars'
import { firstFrom, toIsoDate, type Day } from './days'
import { missedSessions } from './holidays'
import type { FaultKind, IsKept } from './screened'
import { screen } from './screening'

/** What the user decided about one finding. It holds whenever the same rows are imported again. */
export interface Decision {
  fault: FaultKind
  day: Day
  action: NonNullable<Repairs[FaultKind]>
  /** What a split's earlier prices are divided by. */
  divisor: number | null
}

const MANY_BREAKS = 10

export const decisionOn = (decisions: Decision[], kind: FaultKind, day: Day): Decision | undefined =>
  decisions.findLast((each) => each.fault === kind && each.day === day)

export const keptBy =
  (decisions: Decision[] = []): IsKept =>
  (kind, day) =>
    decisionOn(decisions, kind, day)?.action === 'keep'

/** The faults that nobody has ruled on. */
export function faultsIn(series: Series, stock: Stock, decisions: Decision[] = []): Omit<Finding, 'ticker'>[] {
  const { faults, day } = screen(series, stock, keptBy(decisions))
  return faults
    .filter(({ kind, bar }) => !decisionOn(decisions, kind, day[bar]))
    .sort((a, b) => a.bar - b.bar)
    .map(({ kind, bar, count, text }) => ({
      kind,
      date: toIsoDate(day[bar]),
      text: kind === 'badPrices' && count > 1 ? `${text} (${counted(count, 'day')} in a row)` : text
    }))
}

/** Sessions of the stock's exchange, between its first and last bar, on which it has none. */
export function gapsIn(days: Day[], sessions: Day[]): Pick<Finding, 'date' | 'text'>[] {
  return days.flatMap((day, index) => {
    const first = index ? firstFrom(sessions, days[index - 1] + 1) : Infinity
    const missing = firstFrom(sessions, day) - first
    return missing > 0
      ? { date: toIsoDate(sessions[first]), text: `has no price for ${counted(missing, 'session')}` }
      : []
  })
}

/** Days on which the exchange worked, between the first and last that its stocks have, and which they all but lack. */
export function missingSessionsIn(exchange: string, sessions: Day[]): Pick<Finding, 'date' | 'text'>[] {
  const breaks = missedSessions(exchange, sessions)
  // Weekly prices have a break after every bar.
  const isSparse = breaks.length > Math.max(MANY_BREAKS, sessions.length / 2)
  return (isSparse ? [breaks.flat()] : breaks).map((missed) => ({
    date: toIsoDate(missed[0]),
    text: `was open, but its stocks lack ${missed.length > 1 ? `${counted(missed.length, 'session')} up to ${toIsoDate(missed[missed.length - 1])}` : 'that session'}`
  }))
}
