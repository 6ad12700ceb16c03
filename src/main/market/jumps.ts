import { minBy } from 'es-toolkit'
import { fixed } from '@contract/wording'
import { PRICE_FIELDS } from './bars'
import { SURGE } from './impossible-prices'
import { mask, volumeSurge, type Fault, type IsKept, type Screened } from './screened'

const FORWARD = [2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100]
const SPLITS = [1.5, ...FORWARD, ...FORWARD.map((ratio) => 1 / ratio)]
/** The day's own move that may lie on top of a split. Real falls of a third are common, so 3-for-2 has to fit better. */
const slackOf = (divisor: number): number => (divisor === 1.5 ? 0.03 : 0.06)

/** The usual split that would turn a price into `ratio` times itself. */
export function splitBehind(ratio: number): number | undefined {
  const misfit = (divisor: number) => Math.abs(Math.log(ratio * divisor))
  const nearest = minBy(SPLITS, misfit) as number
  return misfit(nearest) < slackOf(nearest) ? nearest : undefined
}

export const mayBeJump = (ratio: number): boolean => ratio < 0.7 || ratio > 1.8

/** A split is over before the open. In a real move, the day's range is at least this share of it. */
const WILD_RANGE = 0.3
/** Trading over the usual: a split leaves it below the first, and only a real move takes it past the second. */
const QUIET = 1.75
const PANIC = 5
/** Beyond this, a real move that fits a split's ratio is far rarer than the split. */
const HUGE = Math.log(3.5)
/** With nothing but unadjusted closes, a move beyond this is doubted whatever its ratio. */
const SUSPECT = Math.log(1.7)
const LARGE = -Math.log(0.7)

/** In logs. Without a high and a low, from the open to the close. */
const rangeOn = ({ open, high, low, close }: Screened, bar: number): number =>
  Math.abs(Math.log(high[bar] / low[bar] || open[bar] / close[bar]))

/** Tells a change in what one share is from a real move, by this bar and earlier ones. Undefined for a real move. */
function judgeJump(bars: Screened, last: number, bar: number): Fault | undefined {
  const { open, close, adjClose, price } = bars
  const ratio = price[bar] / price[last]
  const size = Math.abs(Math.log(ratio))
  const range = rangeOn(bars, bar)
  // A split multiplies the shares traded and leaves their value. A real rise needs more shares, whatever they cost.
  const trading = volumeSurge(bars, bar) * Math.min(1, ratio)
  const isAdjusted = adjClose[last] > 0 && adjClose[bar] > 0
  const split = splitBehind(ratio)

  if (range > WILD_RANGE * size || trading >= (split && split !== 1.5 ? PANIC : SURGE)) return
  const hasEvidence = !Number.isNaN(range) || !Number.isNaN(trading)
  if (!split && !hasEvidence && (isAdjusted || size < SUSPECT) && size < HUGE) return

  const signs = [trading < QUIET, !Number.isNaN(range), !isAdjusted, size > HUGE].filter(Boolean).length
  const isSure = split !== undefined && !(trading >= QUIET) && signs >= (split === 1.5 ? 3 : 2)
  const divisor = split ?? (1 / ratio) * (close[bar] / open[bar] || 1)
  const name =
    divisor === 1.5 ? '3-for-2' : divisor > 1 ? `${divisor}-for-1` : `1-for-${Math.round(1 / divisor)} reverse`
  const cause = split ? `a ${name} split` : 'a split or spin-off'
  const [before, after] = [last, bar].map((each) =>
    fixed(isAdjusted ? adjClose[each] : close[each] || adjClose[each], 2)
  )
  return {
    kind: 'splits',
    bar,
    count: 1,
    text: `goes from ${before} to ${after}, which looks like ${cause}${isSure ? '' : ', but may be real'}`,
    divisor,
    isSplit: split !== undefined,
    isDoubtful: !isSure
  }
}

/** The least move that may be a bad tick, and how many times the largest of the last month it has to be. */
const SPIKE = Math.log(1.25)
const OUT_OF_CHARACTER = 3
const MONTH = 20
/** With this much of its usual volume, a move that went on through the day was traded. */
const BUSY = 1.5

/** Whether only the next bar can tell a move from a bad tick: no trading came with it, or it is too large for any to vouch. */
function isUnproven(bars: Screened, bar: number, size: number, sizes: number[], isStock: boolean): boolean {
  if (size <= SPIKE || size < OUT_OF_CHARACTER * Math.max(...sizes.slice(-MONTH))) return false
  const surge = volumeSurge(bars, bar)
  const wasTraded = surge >= SURGE || (surge >= BUSY && rangeOn(bars, bar) > WILD_RANGE * size)
  return size > HUGE || (isStock && !wasTraded)
}

/**
 * Masks spikes that return the next day, and takes the step of each split out of the later prices, so that no earlier
 * value depends on it. A driver has no splits, and an index of volatility can double in a day.
 */
export function levelJumps(bars: Screened, isKept: IsKept, isStock: boolean, spared = -1): void {
  const { price, day, still } = bars
  const steps = new Float64Array(price.length).fill(1)
  const sizes: number[] = []
  let last = -1

  for (let bar = 0; bar < price.length; bar++) {
    if (!(price[bar] > 0) || bar === spared) continue
    const size = Math.abs(Math.log(price[bar] / price[last])) || 0
    if (isUnproven(bars, bar, size, sizes, isStock)) {
      const next = price.subarray(bar + 1).find((later) => later > 0) ?? NaN
      const text = `goes from ${fixed(price[last], 2)} to ${fixed(price[bar], 2)} for one day, and back to ${fixed(next, 2)}`
      const returns = Math.abs(Math.log(next / price[last])) < size / 4
      if (returns && mask(bars, 'badPrices', bar, [...PRICE_FIELDS], text, isKept)) continue
      if (!isKept('badPrices', day[bar]) && !isKept('splits', day[bar])) bars.unproven.push(bar)
    }
    const jump = isStock && size > LARGE ? judgeJump(bars, last, bar) : undefined
    const isVouchedFor = (each: number) => isKept('badPrices', day[each])
    if (jump && !isVouchedFor(bar) && !isVouchedFor(last)) bars.faults.push(jump)
    if (jump && bars.faults.at(-1) === jump && !isKept('splits', day[bar])) {
      steps[bar] = jump.divisor as number
      still[bar] = 1
    } else sizes.push(size)
    last = bar
  }
  for (let bar = 0, factor = 1; bar < price.length; bar++) price[bar] *= factor *= steps[bar]
}
