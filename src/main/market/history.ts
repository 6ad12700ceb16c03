import { minBy, uniqBy } from 'es-toolkit'
import type { Stock } from '@contract/datasets'
import type { Repairs } from '@contract/health'
import { hasPrice, priceOf, rescaled, toSeries, type Bar } from './bars'
import { toIsoDate } from './days'
import { keptBy, decisionOn, type Decision } from './health'
import { merged } from './restatement'
import type { Fault } from './screened'
import { screen } from './screening'

/** A spin-off changes the price and not the number of shares. */
const beforeSplit = (bar: Bar, divisor: number, isSplit = true): Bar =>
  rescaled(bar, { traded: 1 / divisor, adjusted: 1 / divisor, volume: isSplit ? divisor : 1 })

function mend(bars: Bar[], { kind, bar: first, count, cleared = [], divisor, isSplit }: Fault, { action }: Decision) {
  if (action === 'keep') return
  for (let at = 0; divisor && at < first; at++) {
    bars[at] =
      kind === 'splits'
        ? beforeSplit(bars[at], divisor, isSplit)
        : rescaled(bars[at], { traded: 1, adjusted: 1 / divisor, volume: 1 })
  }
  const dropped = kind === 'highBelowLow' ? ['close', 'adjClose'] : cleared
  for (let at = first; at < first + count; at++) {
    const bar = bars[at]
    bars[at] =
      action === 'swap'
        ? { ...bar, high: bar.low, low: bar.high }
        : { ...bar, ...Object.fromEntries(dropped.map((field) => [field, NaN])) }
  }
}

/** Latest first. */
const adjustedSplitsIn = (decisions: Decision[]): Decision[] =>
  uniqBy(decisions.toReversed(), ({ fault, day }) => `${fault} ${day}`)
    .filter(({ fault, action }) => fault === 'splits' && action === 'adjust')
    .sort((a, b) => b.day - a.day)

/**
 * History that ends before the stored days begin has no overlap to show its scale. It is taken to be from before as many
 * of the adjusted splits as leave the smallest step at the seam.
 */
function onStoredScale(stored: Bar[], incoming: Bar[], splits: Decision[]): Bar[] {
  const last = incoming.at(-1)
  if (!last || !stored.length || last.day >= stored[0].day) return incoming
  const divisors = splits.reduce((all, { divisor }) => [...all, all[all.length - 1] * (divisor ?? 1)], [1])
  const divisor = minBy(divisors, (each) => Math.abs(Math.log(priceOf(last) / each / priceOf(stored[0])))) ?? 1
  return divisor === 1 ? incoming : incoming.map((bar) => beforeSplit(bar, divisor))
}

/** A stock's history with new bars laid over it and the repairs made, and the decisions that `repairs` adds. */
export function extendHistory(
  stock: Stock,
  stored: Bar[],
  incoming: Bar[],
  earlier: Decision[],
  repairs: Repairs & { date?: string }
) {
  const splits = adjustedSplitsIn(earlier)
  const { bars, ...seam } = merged(
    stored,
    onStoredScale(stored, incoming, splits),
    splits.map(({ day }) => day)
  )
  const decisions: Decision[] = []
  const isAsked = repairs.splits ?? repairs.badPrices ?? repairs.highBelowLow ?? repairs.stale
  for (const fault of isAsked || earlier.length ? screen(toSeries(bars), stock, keptBy(earlier)).faults : []) {
    const { day } = bars[fault.bar]
    const action = repairs.date && repairs.date !== toIsoDate(day) ? undefined : repairs[fault.kind]
    if (action && action !== decisionOn(earlier, fault.kind, day)?.action)
      decisions.push({ fault: fault.kind, day, action, divisor: fault.divisor ?? null })
    const decision = decisionOn([...earlier, ...decisions], fault.kind, day)
    if (decision) mend(bars, fault, decision)
  }
  return { bars: bars.filter(hasPrice), decisions, ...seam }
}
