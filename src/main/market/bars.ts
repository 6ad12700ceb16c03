import { firstFrom, type Day } from './days'

export const PRICE_FIELDS = ['open', 'high', 'low', 'close', 'adjClose', 'volume'] as const
export type PriceField = (typeof PRICE_FIELDS)[number]

/** One stock's day. NaN where the source lacked the value. */
export type Bar = { day: Day } & Record<PriceField, number>

/** A stock's bars in date order, as rows of [day, ...PRICE_FIELDS]. */
export type Series = Float64Array
const ROW = 1 + PRICE_FIELDS.length

export const lengthOf = (series: Series): number => series.length / ROW

export const lastDayOf = (series: Series): Day => series[series.length - ROW]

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

export const barsSince = (series: Series, day: Day): Series =>
  series.subarray(firstFrom(columnOf(series, 'day'), day) * ROW)

/** The adjusted close, or the close where the source has none. */
export const priceOf = (bar: Bar): number => bar.adjClose || (Number.isNaN(bar.close) ? bar.adjClose : bar.close)
/** One at or below zero counts: a rate may have it, and the health check names a stock's. */
export const hasPrice = (bar: Bar): boolean => !Number.isNaN(priceOf(bar))

/** Lays each series over the ones before it: the last to hold a day gives its bar, and a bar with no price removes it. */
export function overlay(layers: Series[]): Series {
  if (layers.length === 1) return layers[0]
  return toSeries(new Map(layers.flatMap(toBars).map((bar) => [bar.day, bar])).values().filter(hasPrice))
}

/** Rescaling there and back leaves an error in the last digits. */
const sameBar = (a: Bar, b: Bar): boolean =>
  PRICE_FIELDS.every((field) => Object.is(a[field], b[field]) || Math.abs(a[field] / b[field] - 1) < 1e-9)

/** The layer that turns one history into another, and how many days that were there it changes. */
export function layerBetween(stored: Bar[], wanted: Bar[]): { layer: Series; restated: number } {
  const [before, after] = [stored, wanted].map((bars) => new Map(bars.map((bar) => [bar.day, bar])))
  const changes = [
    ...wanted.filter((bar) => !before.has(bar.day) || !sameBar(bar, before.get(bar.day) as Bar)),
    ...stored.filter(({ day }) => !after.has(day)).map((bar) => ({ ...bar, close: NaN, adjClose: NaN }))
  ]
  return { layer: toSeries(changes), restated: changes.filter(({ day }) => before.has(day)).length }
}

/** What to multiply the traded prices, the adjusted close and the volume by. */
export type Scale = Record<'traded' | 'adjusted' | 'volume', number>

export function rescaled(bar: Bar, { traded, adjusted, volume }: Scale): Bar {
  const times = (field: PriceField, factor: number) => Number((bar[field] * factor).toPrecision(13))
  return {
    day: bar.day,
    open: times('open', traded),
    high: times('high', traded),
    low: times('low', traded),
    close: times('close', traded),
    adjClose: times('adjClose', adjusted),
    volume: times('volume', volume)
  }
}
