import { minBy } from 'es-toolkit'
import { priceOf, type Bar } from './bars'
import type { Day } from './days'

/** A move that looks like a change in what one share is: a split, a spin-off or a misplaced price. */
export interface Jump {
  day: Day
  before: number
  after: number
  /** What earlier prices are to be divided by. */
  divisor: number
  /** Whether the divisor is that of a usual split. */
  isSplit: boolean
}

const FORWARD = [2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100]
const SPLITS = [1.5, ...FORWARD, ...FORWARD.map((ratio) => 1 / ratio)]
/** The day's own move that may lie on top of a split. Real falls of a third are common, so 3-for-2 has to fit better. */
const slackOf = (divisor: number): number => (divisor === 1.5 ? 0.03 : 0.06)
/** A real crash goes on through the day. A split is over before the open. */
const WILD_RANGE = 1.2
/** With no adjusted close, a move beyond these is doubted whatever its ratio. */
const [FALL, RISE] = [0.6, 1.8]

/** The usual split that would turn a price into `ratio` times itself. */
export function splitBehind(ratio: number): number | undefined {
  const misfit = (divisor: number) => Math.abs(Math.log(ratio * divisor))
  const nearest = minBy(SPLITS, misfit) as number
  return misfit(nearest) < slackOf(nearest) ? nearest : undefined
}

const openingRange = ({ open, close }: Bar): number => Math.max(open / close, close / open)
export const opensNearClose = (bar: Bar): boolean => openingRange(bar) <= WILD_RANGE

export const mayBeJump = (ratio: number): boolean => ratio < 0.7 || ratio > RISE

/** Judged from the two bars alone, so that leaving a jump out of training tells nothing of later days. */
export function jumpBetween(last: Bar, bar: Bar): Jump | undefined {
  const adjusted = last.adjClose > 0 && bar.adjClose > 0
  const [before, after] = adjusted ? [priceOf(last), priceOf(bar)] : [last.close, bar.close]
  const ratio = after / before
  if (!mayBeJump(ratio) || (bar.high / bar.low || openingRange(bar)) > WILD_RANGE) return
  const split = splitBehind(ratio)
  if (split) return { day: bar.day, before, after, divisor: split, isSplit: true }
  if (adjusted || (ratio > FALL && ratio < RISE)) return
  const opening = opensNearClose(bar) ? bar.open : bar.close
  return { day: bar.day, before, after, divisor: before / opening, isSplit: false }
}

export const jumpsIn = (bars: Bar[]): Jump[] =>
  bars.flatMap((bar, index) => (index && jumpBetween(bars[index - 1], bar)) || [])
