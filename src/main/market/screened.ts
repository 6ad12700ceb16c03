import type { Repairs } from '@contract/health'
import { columnOf, PRICE_FIELDS, type PriceField, type Series } from './bars'
import type { Day } from './days'

/** The kinds of finding that a decision can settle. */
export type FaultKind = keyof Repairs

/** Something wrong with some bars in a row. */
export interface Fault {
  kind: FaultKind
  /** The first of them, by index. */
  bar: number
  count: number
  /** What the series does, as the rest of a sentence. */
  text: string
  /** The values that are not to be believed. Without its close, a bar is gone. */
  cleared?: PriceField[]
  /** What to divide earlier prices by, or only earlier adjusted closes for a bad price, to take out a step. */
  divisor?: number
  /** Of a step: whether the number of shares changed with it. */
  isSplit?: boolean
  /** Of a step: whether it may as well be a real move. */
  isDoubtful?: boolean
}

/** Whether the user has vouched for what a finding names. */
export type IsKept = (kind: FaultKind, day: Day) => boolean

/** A series as training and simulations read it. Each array has a value for each bar, NaN where it is masked. */
export interface Screened extends Record<PriceField | 'day', Float64Array> {
  /** The adjusted close, or the close where the source has none, with no step at a split. */
  price: Float64Array
  /** 1 where the change since the bar before is no move: a halt, or a step that was taken out. */
  still: Uint8Array
  /** 1 where nothing can be bought or sold. */
  halted: Uint8Array
  /** The bars whose price only the next could confirm. They may be outcomes, but no forecast reads them. */
  unproven: number[]
  /** The moves that were left out as splits, or for doubt. `ratio` is the move if it was real. */
  steps: { bar: number; ratio: number; isDoubtful: boolean }[]
  faults: Fault[]
}

export function unscreened(series: Series): Screened {
  const day = columnOf(series, 'day')
  const columns = Object.fromEntries(PRICE_FIELDS.map((field) => [field, columnOf(series, field)]))
  return {
    ...(columns as Record<PriceField, Float64Array>),
    day,
    price: new Float64Array(day.length).fill(NaN),
    still: new Uint8Array(day.length),
    halted: new Uint8Array(day.length),
    unproven: [],
    steps: [],
    faults: []
  }
}

/** Masks a fault's values. A vendor that lacks a column fills it with zeros for years, so days in a row are one fault. */
export function mask(
  bars: Screened,
  kind: FaultKind,
  bar: number,
  cleared: PriceField[],
  text: string,
  isKept: IsKept
) {
  const before = bars.faults
    .slice(-PRICE_FIELDS.length)
    .findLast((fault) => fault.bar + fault.count === bar && fault.cleared?.join() === cleared.join())
  const fault = before && kind !== 'highBelowLow' ? before : { kind, bar, count: 0, text, cleared }
  if (fault !== before) bars.faults.push(fault)
  fault.count++
  if (isKept(kind, bars.day[fault.bar])) return false
  for (const field of cleared) bars[field][bar] = NaN
  if (cleared.includes('close')) bars.price[bar] = NaN
  return true
}

const USUAL_OF = 20

/** A bar's volume over the median of those before it. NaN where the file has none. */
export function volumeSurge({ volume }: Screened, bar: number): number {
  const before = volume
    .slice(Math.max(0, bar - USUAL_OF), bar)
    .filter((shares) => shares > 0)
    .sort()
  return volume[bar] / before[before.length >> 1]
}

/** Vendors fill a halt with the last price and no volume. That is no move, and not a fall that was foreseen. */
export function markHalts({ volume, close, still, halted }: Screened): void {
  const firstTraded = volume.findIndex((shares) => shares > 0)
  for (let bar = firstTraded < 0 ? Infinity : firstTraded; bar < volume.length; bar++) {
    if (volume[bar] !== 0) continue
    halted[bar] = 1
    if (close[bar] === close[bar - 1]) still[bar] = 1
  }
}
