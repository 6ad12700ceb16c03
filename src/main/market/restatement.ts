import { PRICE_FIELDS, priceOf, rescaled, type Bar, type Scale } from './bars'
import type { Day } from './days'
import { mayBeJump, splitBehind } from './split-ratios'

/** Vendors round adjusted prices, so the same history differs by a little from one download to the next. */
const ROUNDING = 1e-3
const VOLUME_ROUNDING = 0.02

type Pair = { old: Bar; bar: Bar }

const near = (a: number, b: number, slack = ROUNDING): boolean => Math.abs(a / b - 1) <= slack

const ratioOf = ({ old, bar }: Pair, field: 'open' | 'close' | 'adjClose' | 'volume'): number => bar[field] / old[field]

/** A restated bar keeps what the new file lacks: on its own scale, if its `neighbours` were rescaled alike. */
function completed(pair: Pair, neighbours: Pair[]): Bar {
  const { old, bar } = pair
  const ratio = ratioOf(pair, 'close') || 1
  const isRescaled = !near(ratio, 1) && neighbours.some((other) => near(ratioOf(other, 'close'), ratio))
  const scale = {
    traded: isRescaled ? ratio : 1,
    adjusted: near(ratio, 1) ? 1 : ratio,
    volume: (isRescaled && splitBehind(ratio)) || 1
  }
  const lacking = PRICE_FIELDS.filter((field) => Number.isNaN(bar[field]) && !Number.isNaN(old[field]))
  const stored = lacking.length ? rescaled(old, scale) : old
  return { ...bar, ...Object.fromEntries(lacking.map((field) => [field, stored[field]])) }
}

/**
 * The new prices over the stored ones at one end of their overlap, if the vendor has rescaled its history. One
 * corrected price is no such thing: it disagrees with its open and its neighbour, or it mends a jump from the bar
 * `beyond` the overlap. Nor is one wrong price, whose `neighbour` in the new file is back on the stored scale.
 */
function scaleAt(outer: Pair, inner: Pair | undefined, beyond: Bar, neighbour?: Bar): Scale | undefined {
  const priceRatio = (pair: Pair) => ratioOf(pair, 'adjClose') || ratioOf(pair, 'close')
  const adjusted = priceRatio(outer)
  const traded = ratioOf(outer, 'close') || adjusted
  if (Number.isNaN(adjusted) || (near(adjusted, 1) && near(traded, 1))) return
  const jumps = (bar: Bar) => mayBeJump(priceOf(bar) / priceOf(beyond))
  if (jumps(outer.old) && !jumps(outer.bar)) return
  const leapsTo = (bar: Bar) => neighbour !== undefined && mayBeJump(priceOf(neighbour) / priceOf(bar))
  if (leapsTo(outer.bar) && !leapsTo(outer.old)) return
  const agrees = near(ratioOf(outer, 'open'), traded) || (inner && near(priceRatio(inner), adjusted))
  if (!agrees && !splitBehind(traded)) {
    // A corrected close may come with a dividend, which shows in the adjusted close alone.
    const dividend = ratioOf(outer, 'adjClose') / (ratioOf(outer, 'close') || 1)
    return dividend && !near(dividend, 1) ? { traded: 1, adjusted: dividend, volume: 1 } : undefined
  }
  const volume = near(ratioOf(outer, 'volume'), 1 / traded, VOLUME_ROUNDING) && splitBehind(traded)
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
export function merged(
  stored: Bar[],
  incoming: Bar[],
  adjustedSplits: Day[] = []
): { bars: Bar[]; rescaledBy?: number; doubtful?: boolean } {
  if (!stored.length) return { bars: incoming.slice() }
  const known = new Map(stored.map((bar) => [bar.day, bar]))
  const overlapOf = (bars: Bar[]) =>
    bars.flatMap((bar) => [known.get(bar.day)].flatMap((old) => (old ? { old, bar } : [])))

  const tail = overlapOf(incoming).slice(-2).reverse()
  const after = stored.find(({ day }) => day > (incoming.at(-1)?.day ?? Infinity))
  const behind =
    after && tail.length
      ? scaleAt(
          tail[0],
          tail[1],
          after,
          incoming.findLast(({ day }) => day < tail[0].bar.day)
        )
      : undefined
  const current = behind ? incoming.map((bar) => rescaled(bar, inverse(behind))) : incoming

  const head = overlapOf(current).slice(0, 2)
  const before = head.length ? stored.findLast(({ day }) => day < head[0].bar.day) : undefined
  const second = before && current.find(({ day }) => day > head[0].bar.day)
  // A file that begins on the eve of a split has one bar on the old scale.
  const neighbour = second && !adjustedSplits.includes(second.day) ? second : undefined
  const ahead = before && scaleAt(head[0], head[1], before, neighbour)
  const bars = new Map(stored.map((bar) => [bar.day, ahead && bar.day < head[0].bar.day ? rescaled(bar, ahead) : bar]))
  for (const bar of current) bars.set(bar.day, bar)
  overlapOf(current).forEach((pair, at, all) =>
    bars.set(
      pair.bar.day,
      completed(
        pair,
        [at - 1, at + 1].flatMap((other) => all[other] ?? [])
      )
    )
  )
  // With one day in common and nothing but its close, a correction and a dividend look the same.
  const lone =
    before &&
    !ahead &&
    head.length === 1 &&
    !ratioOf(head[0], 'open') &&
    Math.abs(ratioOf(head[0], 'close') - 1) > ROUNDING
  return {
    bars: [...bars.values()].sort((a, b) => a.day - b.day),
    doubtful: lone,
    rescaledBy: ahead?.adjusted ?? (behind && 1 / behind.adjusted)
  }
}
