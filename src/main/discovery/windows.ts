import { range } from 'es-toolkit'
import type { Trend } from '@contract/graphs'
import type { Period } from '@contract/runs'
import type { Span } from '../market/split'

export const WINDOWS = 5
/** In standard errors of the difference between two windows. */
const CLEAR_CHANGE = 3.3

/** Each is a third of the days before the test period and overlaps half of the next. Test days stay out of sight. */
export function rollingWindows({ train, valid }: Record<Period, Span>): Span[] {
  const step = Math.floor((valid.end - train.start) / (WINDOWS + 1))
  return range(WINDOWS).map((index) => {
    const end = valid.end - (WINDOWS - 1 - index) * step
    return { start: end - 2 * step, end }
  })
}

/** A short window often misses a steady edge by chance, so only a clear fall from its strongest window is a change. */
export function trendOf(effects: Float32Array, standardErrors: Float32Array): Trend {
  const strengths = effects.map((effect, window) => Math.abs(effect) / (standardErrors[window] || Infinity))
  const peak = strengths.indexOf(Math.max(...strengths))
  // A standard error of zero marks a window in which one of the stocks had no prices.
  const isGoneIn = (window: number) =>
    !standardErrors[window] ||
    Math.sign(effects[peak]) * (effects[peak] - effects[window]) >
      CLEAR_CHANGE * Math.hypot(standardErrors[peak], standardErrors[window])
  return isGoneIn(effects.length - 1) ? 'faded' : isGoneIn(0) ? 'appeared' : 'held'
}
