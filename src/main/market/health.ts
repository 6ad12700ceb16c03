import type { Finding, Repairs } from '@contract/health'
import { counted, fixed } from '@contract/wording'
import { priceOf, rescaled, type Bar } from './bars'
import { firstFrom, toIsoDate, type Day } from './days'
import { missedSessions } from './holidays'
import { jumpsIn, type Jump } from './jumps'

/** The kinds of finding that a decision can settle. */
export type Fault = keyof Repairs
export type Action = NonNullable<Repairs[Fault]>

/** What the user decided about one finding. It holds whenever the same rows are imported again. */
export interface Verdict {
  fault: Fault
  day: Day
  action: Action
  /** What a split's earlier prices are divided by. */
  divisor: number | null
}

const STALE_DAYS = 5
const MANY_BREAKS = 10

/** Runs of days that repeat the day before with no sign of trading. */
function staleRuns(bars: Bar[]): Bar[][] {
  const runs: Bar[][] = [[]]
  bars.forEach((bar, index) => {
    const last = index ? bars[index - 1] : undefined
    const repeats = last && priceOf(bar) === priceOf(last) && !(bar.volume > 0 && bar.volume !== last.volume)
    if (repeats) runs[runs.length - 1].push(bar)
    else if (runs[runs.length - 1].length) runs.push([])
  })
  return runs.filter((run) => run.length >= STALE_DAYS)
}

function describeJump({ before, after, divisor, isSplit }: Jump): string {
  const ratio =
    divisor === 1.5 ? '3-for-2' : divisor > 1 ? `${divisor}-for-1` : `1-for-${Math.round(1 / divisor)} reverse`
  const cause = isSplit ? `a ${ratio} split` : 'a split or spin-off'
  return `goes from ${fixed(before, 2)} to ${fixed(after, 2)}, which looks like ${cause}`
}

export function faultsIn(bars: Bar[]): { fault: Fault; day: Day; text: string }[] {
  return [
    ...jumpsIn(bars).map((jump) => ({ fault: 'splits' as const, day: jump.day, text: describeJump(jump) })),
    ...bars
      .filter(({ high, low }) => high < low)
      .map(({ day, high, low }) => ({
        fault: 'highBelowLow' as const,
        day,
        text: `has a high of ${high} below its low of ${low}`
      })),
    ...staleRuns(bars).map((run) => ({
      fault: 'stale' as const,
      day: run[0].day,
      text: `stays at ${priceOf(run[0])} for ${counted(run.length, 'more day')} with no sign of trading`
    }))
  ]
}

/** Sessions of the stock's exchange, between its first and last bar, on which it has none. */
export function gapsIn(bars: Bar[], sessions: Day[]): Pick<Finding, 'date' | 'text'>[] {
  return bars.flatMap(({ day }, index) => {
    const first = index ? firstFrom(sessions, bars[index - 1].day + 1) : Infinity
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

export function repaired(bars: Bar[], verdicts: Verdict[]): Bar[] {
  if (!verdicts.length) return bars
  const actions = new Map(verdicts.map(({ fault, day, action }) => [`${fault} ${day}`, action]))
  const decided = (fault: Fault, day: Day) => actions.get(`${fault} ${day}`)
  const stale = new Set(staleRuns(bars).flatMap((run) => (decided('stale', run[0].day) === 'skip' ? run : [])))
  const jumps = jumpsIn(bars).filter(({ day }) => decided('splits', day) === 'adjust')

  return bars.flatMap((bar) => {
    const action = bar.high < bar.low && decided('highBelowLow', bar.day)
    if (stale.has(bar) || action === 'skip') return []
    const ordered = action === 'swap' ? { ...bar, high: bar.low, low: bar.high } : bar
    const later = jumps.filter(({ day }) => day > bar.day)
    if (!later.length) return ordered
    const product = (some: Jump[]) => some.reduce((all, { divisor }) => all * divisor, 1)
    // A spin-off changes the price and not the number of shares.
    const volume = product(later.filter(({ isSplit }) => isSplit))
    return rescaled(ordered, { traded: 1 / product(later), adjusted: 1 / product(later), volume })
  })
}

/** The verdicts that `repairs` gives on the findings in `bars`, where they differ from the `earlier` ones. */
export function verdictsOn(bars: Bar[], repairs: Repairs & { date?: string }, earlier: Verdict[]): Verdict[] {
  return faultsIn(bars).flatMap(({ fault, day }) => {
    const action = repairs[fault]
    const last = earlier.findLast((each) => each.fault === fault && each.day === day)
    if (!action || action === last?.action || (repairs.date && repairs.date !== toIsoDate(day))) return []
    return { fault, day, action, divisor: null }
  })
}
