import { PRICE_FIELDS, priceOf, rescaled, type Bar, type Scale } from './bars'
import { mayBeJump, splitBehind } from './jumps'

/** Vendors round adjusted prices, so the same history differs by a little from one download to the next. */
const ROUNDING = 1e-3
const VOLUME_ROUNDING = 0.02

type Pair = { old: Bar; bar: Bar }

const near = (a: number, b: number, slack = ROUNDING): boolean => Math.abs(a / b - 1) <= slack

/** A restated bar keeps what the new file lacks, as long as it is the same trade. */
function completed(bar: Bar, stored: Bar): Bar {
  if (Math.abs(bar.close / stored.close - 1) > ROUNDING) return bar
  const lacking = PRICE_FIELDS.filter((field) => Number.isNaN(bar[field]))
  return { ...bar, ...Object.fromEntries(lacking.map((field) => [field, stored[field]])) }
}

/**
 * The new prices over the stored ones at one end of their overlap, if the vendor has rescaled its history. One
 * corrected price is no such thing: it disagrees with its open and its neighbour, or it mends a jump from the bar
 * `beyond` the overlap.
 */
function scaleAt(outer: Pair, inner: Pair | undefined, beyond: Bar): Scale | undefined {
  const ratio = ({ old, bar }: Pair, field: 'open' | 'close' | 'adjClose' | 'volume') => bar[field] / old[field]
  const priceRatio = (pair: Pair) => ratio(pair, 'adjClose') || ratio(pair, 'close')
  const adjusted = priceRatio(outer)
  const traded = ratio(outer, 'close') || adjusted
  if (Number.isNaN(adjusted) || (near(adjusted, 1) && near(traded, 1))) return
  const jumps = (bar: Bar) => mayBeJump(priceOf(bar) / priceOf(beyond))
  if (jumps(outer.old) && !jumps(outer.bar)) return
  const agrees = near(ratio(outer, 'open'), traded) || (inner && near(priceRatio(inner), adjusted))
  if (!agrees && !near(ratio(outer, 'close'), 1) && !splitBehind(traded)) return
  const volume = near(ratio(outer, 'volume'), 1 / traded, VOLUME_ROUNDING) && splitBehind(traded)
  return { traded: near(traded, 1) ? 1 : traded, adjusted, volume: volume || 1 }
}

const inverse = ({ traded, adjusted, volume }: Scale): Scale => ({
  traded: 1 / traded,
  adjusted: 1 / adjusted,
  volume: 1 / volume
})

/**
 * A stock's history with newly imported bars laid over it. After a split or a dividend the vendor rescales all earlier
 * days, so whichever part ends sooner is brought to the other's scale: else the seam would show as a move.
 */
export function merged(stored: Bar[], incoming: Bar[]): { bars: Bar[]; rescaledBy?: number } {
  const known = new Map(stored.map((bar) => [bar.day, bar]))
  const overlapOf = (bars: Bar[]) =>
    bars.flatMap((bar) => [known.get(bar.day)].flatMap((old) => (old ? { old, bar } : [])))

  const tail = overlapOf(incoming).slice(-2).reverse()
  const after = stored.find(({ day }) => day > (incoming.at(-1)?.day ?? Infinity))
  const behind = after && tail.length ? scaleAt(tail[0], tail[1], after) : undefined
  const current = behind ? incoming.map((bar) => rescaled(bar, inverse(behind))) : incoming

  const head = overlapOf(current).slice(0, 2)
  const before = head.length ? stored.findLast(({ day }) => day < head[0].bar.day) : undefined
  const ahead = before && scaleAt(head[0], head[1], before)
  const bars = new Map(stored.map((bar) => [bar.day, ahead && bar.day < head[0].bar.day ? rescaled(bar, ahead) : bar]))
  for (const bar of current) bars.set(bar.day, known.has(bar.day) ? completed(bar, known.get(bar.day) as Bar) : bar)
  return {
    bars: [...bars.values()].sort((a, b) => a.day - b.day),
    rescaledBy: ahead?.adjusted ?? (behind && 1 / behind.adjusted)
  }
}
