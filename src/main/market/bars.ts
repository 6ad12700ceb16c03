import type { Day } from './days'

export const PRICE_FIELDS = ['open', 'high', 'low', 'close', 'adjClose', 'volume'] as const
export type PriceField = (typeof PRICE_FIELDS)[number]

/** One stock's day. NaN where the source lacked the value. */
export type Bar = { day: Day } & Record<PriceField, number>

/** A stock's bars in date order, as rows of [day, ...PRICE_FIELDS]. */
export type Series = Float64Array
const ROW = 1 + PRICE_FIELDS.length

export const lengthOf = (series: Series): number => series.length / ROW

export function toSeries(bars: Iterable<Bar>): Series {
  const sorted = [...bars].sort((a, b) => a.day - b.day)
  const series = new Float64Array(sorted.length * ROW)
  sorted.forEach((bar, row) =>
    series.set([bar.day, bar.open, bar.high, bar.low, bar.close, bar.adjClose, bar.volume], row * ROW)
  )
  return series
}

export function toBars(series: Series): Bar[] {
  return Array.from({ length: lengthOf(series) }, (_, row) => {
    const [day, open, high, low, close, adjClose, volume] = series.subarray(row * ROW, (row + 1) * ROW)
    return { day, open, high, low, close, adjClose, volume }
  })
}

export function columnOf(series: Series, field: keyof Bar): Float64Array {
  const offset = field === 'day' ? 0 : 1 + PRICE_FIELDS.indexOf(field)
  const column = new Float64Array(lengthOf(series))
  for (let row = 0; row < column.length; row++) column[row] = series[row * ROW + offset]
  return column
}

/** Lays each series over the ones before it: the last to hold a day gives its bar. */
export function overlay(layers: Series[]): Series {
  if (layers.length === 1) return layers[0]
  return toSeries(new Map(layers.flatMap(toBars).map((bar) => [bar.day, bar])).values())
}

export const sameBar = (a: Bar, b: Bar): boolean => PRICE_FIELDS.every((field) => Object.is(a[field], b[field]))
