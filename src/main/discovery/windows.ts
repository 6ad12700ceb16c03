import { range } from 'es-toolkit'
import type { Trend } from '@contract/graphs'
import type { Period } from '@contract/runs'
import type { Span } from '../market/split'

export const WINDOWS = 5
/** In standard errors of the difference between the first window and the last. */
const CLEAR_CHANGE = 3

/** Each is a third of the days before the test period and overlaps half of the next. Test days stay out of sight. */
export function rollingWindows({ train, valid }: Record<Period, Span>): Span[] {
  const step = Math.floor((valid.end - train.start) / (WINDOWS + 1))
  return range(WINDOWS).map((index) => {
    const end = valid.end - (WINDOWS - 1 - index) * step
    return { start: end - 2 * step, end }
  })
}

/** A short window often misses a steady edge by chance, so only a clear difference between the two ends is a change. */
export function trendOf(effects: ArrayLike<number>, standardErrors: ArrayLike<number>): Trend {
  const last = effects.length - 1
  // A window in which one of the stocks had no prices shows nothing either way.
  if (!standardErrors[0] || !standardErrors[last]) return 'held'
  const change = Math.abs(effects[last] - effects[0]) / Math.hypot(standardErrors[0], standardErrors[last])
  if (change < CLEAR_CHANGE) return 'held'
  return Math.abs(effects[last]) > Math.abs(effects[0]) ? 'appeared' : 'faded'
}
