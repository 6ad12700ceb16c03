import { chunk, meanBy, range } from 'es-toolkit'
import { sampleStandardDeviation } from 'simple-statistics'
import type { EdgeEvidence } from '@contract/graphs'
import type { Span } from '../market/split'

const GROUPS = 8

/** The plain data behind an edge, with no model between: days grouped by the source's move, and what the target did after. */
export function responseCurve(
  source: Float64Array,
  target: Float64Array,
  lag: number,
  { start, end }: Span
): EdgeEvidence['response'] {
  const pairs = range(Math.max(start, lag), end)
    .map((day) => ({ before: 100 * source[day - lag], after: 100 * target[day] }))
    .filter(({ before, after }) => Number.isFinite(before + after))
    .sort((a, b) => a.before - b.before)
  const groups = chunk(pairs, Math.max(2, Math.ceil(pairs.length / GROUPS))).filter((group) => group.length > 1)
  return groups.map((group) => ({
    sourceMove: meanBy(group, ({ before }) => before),
    targetMove: meanBy(group, ({ after }) => after),
    standardError: sampleStandardDeviation(group.map(({ after }) => after)) / Math.sqrt(group.length),
    days: group.length
  }))
}
