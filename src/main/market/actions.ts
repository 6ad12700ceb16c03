import { uniq } from 'es-toolkit'
import type { Bar } from './bars'
import { isHoliday, isWorkingDay } from './calendars'
import type { Day } from './days'

/** What a file says of corporate actions on one of a stock's days. */
export interface Action {
  day: Day
  /** The table that it came from. Two downloads may scale their running factors differently. */
  origin?: number
  /** Since the session before, with every distribution. */
  totalReturn?: number
  dividend?: number
  /** New shares for one old. */
  split?: number
  /** A running factor that the close is divided by. It covers splits. */
  divisor?: number
  /** A running factor that the close is multiplied by. It covers all that `divisor` does not. */
  multiplier?: number
  delistingReturn?: number
  /** What the file's closes already allow for. */
  adjustedFor?: string[]
}

/** A day's close, its adjusted close over that where it has one, and what its file said. */
interface Point {
  day: Day
  close: number
  factor: number
  action?: Action
}

/** Returns and factors are rounded, so a step this near to 1 is none. */
const ROUNDING = 1e-4
const PRICE_ROUNDING = 1e-3
/** A step beyond this has to show in the closes. */
const LARGE_STEP = Math.log(1.2)
/** So has a split beyond this, since many files list splits beside closes that allow for them. */
const SMALL_SPLIT = Math.log(1.07)

const sizeOf = (ratio: number): number => Math.abs(Math.log(ratio))
const rounded = (price: number): number => Number(price.toPrecision(13))

/** Whether the closes jump as a large step says. If not, they are adjusted already or the cell is wrong. */
const showsInCloses = (step: number, before: Point, point: Point): boolean =>
  sizeOf((step * point.close) / before.close) < sizeOf(point.close / before.close)

/** Adjusted prices run to many decimals. */
const isAsTraded = ({ close }: Point): boolean => Math.abs(Number(close.toFixed(3)) / close - 1) < 2e-7

const dividendStep = ({ close, action }: Point): number => 1 + (action?.dividend ?? 0) / close

/** Works out each day's step: what a holder's wealth grows by, beyond the change in the close. */
class Steps {
  /** The days whose step the closes contradict. */
  readonly rejected: Day[] = []

  constructor(
    private readonly exchange: string,
    private readonly incoming: Point[]
  ) {}

  /** Between two rows, of one file or of two. */
  between(before: Point, point: Point): number {
    const { action } = point
    const ownStep = point.factor / before.factor
    const isOneFile = action?.origin !== undefined && action.origin === before.action?.origin
    if (ownStep && (isOneFile || !action)) return ownStep
    if (!action) return 1
    const stated = action.adjustedFor
      ? this.sinceDownload(before, point, isOneFile)
      : this.stated(before, point, isOneFile)
    const step = this.checked(stated, before, point)
    // Two parts of one download agree already.
    return sizeOf(ownStep / step) < (step === 1 ? PRICE_ROUNDING : sizeOf(step) / 2) ? ownStep : step
  }

  private checked(step: number, before: Point, point: Point, large = LARGE_STEP): number {
    if (sizeOf(step) < ROUNDING) return 1
    if (sizeOf(step) < large || showsInCloses(step, before, point)) return step
    this.rejected.push(point.day)
    return 1
  }

  private stated(before: Point, point: Point, isOneFile: boolean): number {
    const { totalReturn, split = 1, divisor = NaN, multiplier = NaN } = point.action as Action
    if (totalReturn !== undefined && !this.missesSession(before.day, point.day))
      return ((1 + totalReturn) * before.close) / point.close

    // A later download may start its factors afresh. That lowers them, which no dividend does.
    const running = (step: number) =>
      step && (isOneFile || (sizeOf(step) < LARGE_STEP ? step > 1 : showsInCloses(step, before, point))) ? step : 1
    const byDivisor = running((before.action?.divisor ?? NaN) / divisor)
    const byMultiplier = running(multiplier / (before.action?.multiplier ?? NaN))
    if (byMultiplier !== 1 || (isOneFile && multiplier && before.action?.multiplier)) return byDivisor * byMultiplier
    return (byDivisor === 1 ? this.checked(split, before, point, SMALL_SPLIT) : byDivisor) * dividendStep(point)
  }

  /** A file of adjusted closes allows for all its own actions, which an earlier download's last close does not. */
  private sinceDownload(before: Point, point: Point, isOneFile: boolean): number {
    const { origin, adjustedFor = [] } = point.action as Action
    const includesDividends = adjustedFor.includes('dividends')
    const own = includesDividends ? 1 : dividendStep(point)
    if (isOneFile || origin === undefined) return own
    const rows = this.incoming.filter(({ day, action }) => day >= point.day && action?.origin === origin)
    const splits = rows.reduce((product, { action }) => product * (action?.split ?? 1), 1)
    const dividends = rows.reduce((product, row) => product * dividendStep(row), 1)
    return (
      (showsInCloses(splits, before, point) ? splits : 1) * (includesDividends && isAsTraded(before) ? dividends : own)
    )
  }

  private missesSession(from: Day, to: Day): boolean {
    for (let day = from + 1; day < to; day++)
      if (isWorkingDay(this.exchange, day) && !isHoliday(this.exchange, day)) return true
    return false
  }
}

/** An action on a day with no close takes effect with the next close. */
function pointsOf(bars: Bar[], actions: Action[]): Point[] {
  let next = 0
  return bars
    .filter(({ close }) => close > 0)
    .map(({ day, close, adjClose }) => {
      let action: Action | undefined
      for (; next < actions.length && actions[next].day <= day; next++) {
        const { dividend = 0, split = 1 } = action ?? {}
        const own = actions[next]
        action = action ? { ...own, dividend: dividend + (own.dividend ?? 0), split: split * (own.split ?? 1) } : own
      }
      return { day, close, factor: adjClose > 0 ? adjClose / close : NaN, action }
    })
}

/** Each day's adjusted close over its close, working back from the last day. */
function factorsOf(stored: Point[], incoming: Point[], steps: Steps): Map<Day, number> {
  const oldPoints = new Map(stored.map((point) => [point.day, point]))
  const newPoints = new Map(incoming.map((point) => [point.day, point]))
  const pointOn = (day: Day) => (newPoints.get(day) ?? oldPoints.get(day)) as Point
  function stepBetween(before: Day, day: Day): number {
    const oldBefore = oldPoints.get(before)
    const old = oldPoints.get(day)
    const stated = () => steps.between(pointOn(before), pointOn(day))
    if (!oldBefore || !old || (newPoints.has(before) && newPoints.has(day))) return stated()
    const kept = old.factor / oldBefore.factor || 1
    const isNews = sizeOf(kept) < ROUNDING && newPoints.has(day) && !pointOn(day).action?.adjustedFor
    return isNews ? stated() : kept
  }

  const days = uniq([...oldPoints.keys(), ...newPoints.keys()]).sort((a, b) => b - a)
  let factor = days.length ? pointOn(days[0]).factor || 1 : 1
  return new Map(days.map((day, at) => [day, at ? (factor /= stepBetween(day, days[at - 1])) : factor]))
}

function withFactors(bars: Bar[], factors: Map<Day, number>): Bar[] {
  let factor = 1
  let change = 1
  return bars.map((bar) => {
    factor = factors.get(bar.day) ?? factor
    const adjClose = Number.isNaN(bar.close) ? bar.adjClose * change : bar.close * factor
    change = adjClose / bar.adjClose || change
    return sizeOf(adjClose / bar.adjClose) < 1e-10 ? bar : { ...bar, adjClose: rounded(adjClose) }
  })
}

/** The bar whose close is what holders got: the last close, that day's or an earlier one, with the delisting return. */
function payoutBar(last: Bar, { day, delistingReturn = 0 }: Action): Bar {
  const close = rounded(last.close * (1 + delistingReturn))
  const adjClose = rounded(last.adjClose * (1 + delistingReturn))
  if (last.day < day) return { day, open: NaN, high: NaN, low: NaN, close, adjClose, volume: NaN }
  return { ...last, high: Math.max(last.high, close), low: Math.min(last.low, close), close, adjClose }
}

export interface AdjustedBars {
  stored: Bar[]
  incoming: Bar[]
  /** The actions of the first and last new day, which a later import needs to join on. */
  edges: Action[]
  /** The days whose action the closes contradict. */
  rejected: Day[]
  delistedOn?: Day
}

/**
 * Stored and new bars with adjusted closes on one scale, which allow for the new `actions`. `edges` are those that
 * earlier imports returned. Both are in date order. Where nothing ever needs adjusting, none are made up.
 */
export function applyActions(
  exchange: string,
  stored: Bar[],
  edges: Action[],
  incoming: Bar[],
  actions: Action[]
): AdjustedBars {
  const points = pointsOf(incoming, actions)
  const steps = new Steps(exchange, points)
  const factors = factorsOf(pointsOf(stored, edges), points, steps)
  const isNeeded = factors.values().some((factor) => factor !== 1) || stored.some(({ adjClose }) => adjClose > 0)
  const [old, bars] = [stored, incoming].map((some) => (isNeeded ? withFactors(some, factors) : some))
  const ends = uniq([points.at(0), points.at(-1)]).flatMap((point) =>
    point?.action ? { ...point.action, origin: undefined } : []
  )
  const adjusted = { stored: old, incoming: bars, edges: ends, rejected: steps.rejected }

  const delisting = actions.findLast(({ delistingReturn }) => delistingReturn !== undefined)
  if (!delisting || [old, bars].some((some) => some.some(({ day }) => day > delisting.day))) return adjusted
  // A stored bar of that day may be the payout already.
  const lastStored = old.findLast(({ day }) => day < delisting.day)
  const lastNew = bars.at(-1)
  const last = lastNew && lastNew.day >= (lastStored?.day ?? -Infinity) ? lastNew : lastStored
  if (!last) return adjusted
  const earlier = bars.filter(({ day }) => day < delisting.day)
  return { ...adjusted, incoming: [...earlier, payoutBar(last, delisting)], delistedOn: delisting.day }
}
