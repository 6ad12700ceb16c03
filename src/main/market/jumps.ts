import { range } from 'es-toolkit'
import { median } from 'simple-statistics'
import type { Stock } from '@contract/datasets'
import { fixed } from '@contract/wording'
import { PRICE_FIELDS } from './bars'
import { isLimitMove } from './exchanges'
import { SURGE } from './impossible-prices'
import { mask, volumeSurge, type Fault, type IsKept, type Screened } from './screened'
import { splitBehind } from './split-ratios'

// A move's size is the absolute log of its ratio.
const LARGE = -Math.log(0.7)
/** With nothing but unadjusted closes, a move beyond this is doubted whatever its ratio. */
const SUSPECT = Math.log(1.7)
/** Beyond this, no volume vouches for a price, and a real move that fits a split's ratio is far rarer than the split. */
const HUGE = Math.log(3.5)
/** A split is over before the open. In a real move, the day's range is at least this share of it. */
const WILD_RANGE = 0.3
/** Trading over the usual. A split leaves it below `QUIET`, or `STEADY` where it has to be proved. */
const STEADY = 1.3
const QUIET = 1.75
const PANIC = 5
const MONTH = 20

const sizeOf = (ratio: number): number => Math.abs(Math.log(ratio))

/** Without a high and a low, from the open to the close. */
const rangeOn = ({ open, high, low, close }: Screened, bar: number): number =>
  sizeOf(high[bar] / low[bar] || open[bar] / close[bar])

function isCalm(bars: Screened, bar: number): boolean {
  const earlier = range(Math.max(0, bar - MONTH), bar).map((each) => rangeOn(bars, each) || 0)
  return rangeOn(bars, bar) < Math.max(0.07, 3 * median(earlier))
}

/** Tells a change in what one share is from a real move, by this bar and earlier ones. Undefined for a real move. */
function judgeJump(bars: Screened, last: number, bar: number): Fault | undefined {
  const { open, close, adjClose, price } = bars
  const ratio = price[bar] / price[last]
  const size = sizeOf(ratio)
  const range = rangeOn(bars, bar)
  // A split multiplies the shares traded and leaves their value. A real rise needs more shares, whatever they cost.
  const trading = volumeSurge(bars, bar) * Math.min(1, ratio)
  const isAdjusted = adjClose[last] > 0 && adjClose[bar] > 0
  const split = splitBehind(ratio)

  const isThinRise = ratio > 1 && (size > HUGE || (split !== undefined && trading < STEADY))
  if (range > WILD_RANGE * size && !isThinRise) return
  if (trading >= (split && split !== 1.5 ? PANIC : SURGE)) return
  const hasEvidence = !Number.isNaN(range) || !Number.isNaN(trading)
  if (!split && !hasEvidence && (isAdjusted || size < SUSPECT) && size < HUGE) return

  const isContradicted = trading >= (isAdjusted ? STEADY : QUIET) || (!Number.isNaN(range) && !isCalm(bars, bar))
  const isSteady = trading < QUIET && (!isAdjusted || ratio > 1 || trading > 1 / STEADY)
  const signs = [isSteady, !Number.isNaN(range), !isAdjusted, size > HUGE].filter(Boolean).length
  const isSure = split !== undefined && !isContradicted && signs >= (split === 1.5 ? 3 : 2)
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
/** With this much of its usual volume, a move that went on through the day was traded. */
const BUSY = 1.5
/** A large wrong price may last for this many days. */
const SPIKE_DAYS = 3
const ABSURD = Math.log(20)

/** Whether only later bars can tell a move from a bad tick: no trading came with it, or it is too large for any to vouch. */
function isUnproven(bars: Screened, bar: number, size: number, recentMoves: number[], isStock: boolean): boolean {
  if (size > HUGE) return true
  if (!isStock || size <= SPIKE || size < OUT_OF_CHARACTER * Math.max(...recentMoves.map(Math.abs))) return false
  const surge = volumeSurge(bars, bar)
  return !(surge >= SURGE || (surge >= BUSY && size < SUSPECT && rangeOn(bars, bar) > WILD_RANGE * size))
}

/** Masks the bars from `bar` on if the price comes back after at most `days` of them, and says whether it did. */
function maskSpike(bars: Screened, last: number, bar: number, days: number, isKept: IsKept): boolean {
  const { price } = bars
  const slack = sizeOf(price[bar] / price[last]) / 4
  const later = range(bar, Math.min(price.length, bar + MONTH)).filter((each) => price[each] > 0)
  const count = later.slice(0, days + 1).findIndex((each) => sizeOf(price[each] / price[bar]) > slack)
  if (count < 0 || sizeOf(price[later[count]] / price[last]) > slack) return false
  const [before, during, after] = [last, bar, later[count]].map((each) => fixed(price[each], 2))
  const text = `goes from ${before} to ${during} and back to ${after}`
  return range(bar, later[count]).every((each) => mask(bars, 'badPrices', each, [...PRICE_FIELDS], text, isKept))
}

/** Nothing follows the last bar to confirm it. Unless its volume or its size tells against it, it may be real. */
function maskLastBar(bars: Screened, last: number, bar: number, isKept: IsKept): boolean {
  const ratio = bars.price[bar] / bars.price[last]
  const isDoubtful = sizeOf(ratio) < ABSURD && !(volumeSurge(bars, bar) < BUSY)
  const text = `ends by going from ${fixed(bars.price[last], 2)} to ${fixed(bars.price[bar], 2)}, which no later day confirms`
  if (!mask(bars, 'badPrices', bar, [...PRICE_FIELDS], text, isKept)) return false
  if (isDoubtful) bars.steps.push({ bar, ratio, isDoubtful })
  return true
}

/**
 * Masks spikes, and takes the step of each split out of the later prices, so that no earlier value depends on it. A
 * driver has no splits, and an index of volatility can double in a day.
 */
export function levelJumps(bars: Screened, stock: Pick<Stock, 'kind' | 'exchange'>, isKept: IsKept, spared = -1): void {
  const { price, day } = bars
  const isStock = stock.kind === 'stock'
  const final = price.findLastIndex((value) => value > 0)
  const divisors = new Float64Array(price.length).fill(1)
  // The logs of the real moves so far.
  const moves: number[] = []

  function examine(last: number, bar: number, move: number): 'masked' | 'levelled' | 'real' {
    const size = Math.abs(move)
    const undoes = moves.slice(-SPIKE_DAYS).some((earlier) => Math.abs(earlier + move) < size / 4)
    const wasVouchedFor = [last, bar].some((each) => isKept('badPrices', day[each]))
    const jump = isStock && size > LARGE && !undoes && !wasVouchedFor ? judgeJump(bars, last, bar) : undefined
    const opensApart = sizeOf(bars.open[bar] / bars.close[bar]) > size / 2
    const isRealMove = isKept('splits', day[bar])

    if (!undoes && !isRealMove && isUnproven(bars, bar, size, moves.slice(-MONTH), isStock)) {
      const days = size > LARGE ? SPIKE_DAYS : 1
      if (maskSpike(bars, last, bar, days, isKept)) return 'masked'
      if (bar === final && (!jump || opensApart) && maskLastBar(bars, last, bar, isKept)) return 'masked'
      if (!wasVouchedFor) bars.unproven.push(...range(bar, Math.min(price.length, bar + days)))
    }
    if (jump) bars.faults.push(jump)
    if (!jump?.divisor || isRealMove) return 'real'
    divisors[bar] = jump.divisor
    bars.still[bar] = 1
    bars.steps.push({ bar, ratio: 1 / jump.divisor, isDoubtful: jump.isDoubtful ?? false })
    // An open on the other side of the step would be levelled into a move that never was.
    if (opensApart) bars.open[bar] = NaN
    return 'levelled'
  }

  for (let bar = 0, last = -1; bar < price.length; bar++) {
    if (!(price[bar] > 0) || bar === spared) continue
    const move = Math.log(price[bar] / price[last]) || 0
    const isOrdinary = Math.abs(move) <= SPIKE || isLimitMove(stock.exchange, Math.expm1(move))
    const outcome = isOrdinary ? 'real' : examine(last, bar, move)
    if (outcome === 'real') moves.push(move)
    if (outcome !== 'masked') last = bar
  }
  for (let bar = 0, factor = 1; bar < price.length; bar++) price[bar] *= factor *= divisors[bar]
}
