import { range } from 'es-toolkit'
import type { Split, Walk } from '@contract/runs'
import type { Settings } from '@contract/settings'
import { rangeOf, type Day } from '../market/days'
import { spansOf } from '../market/split'
import type { DateRange } from '@contract/values'

/** Weights that were trained before need only settle to what has changed. */
export const WARM_START = { epochs: 8, patience: 4, priorRampEpochs: 0 } satisfies Partial<Settings>

/**
 * The splits after the first. Each moves the validation days, and the end of the training days, on by one step, and
 * tests the step after them.
 */
export function laterFolds(days: Day[], split: Split, { every, window }: Walk): Split[] {
  const { train, valid, test } = spansOf(days, split)
  const between = (start: number, end: number) => rangeOf(days.slice(start, end)) as DateRange
  return range(every, Math.max(every, test.end - test.start), every).map((moved) => ({
    train: between(train.start + (window === 'rolling' ? moved : 0), train.end + moved),
    valid: between(valid.start + moved, valid.end + moved),
    test: between(test.start + moved, Math.min(test.end, test.start + moved + every))
  }))
}
