import { UserError } from '@contract/errors'
import { period } from '@contract/wording'
import { PRICE_FIELDS, sameBar, toBars, type Bar, type Series } from './bars'
import { rangeOf, toIsoDate } from './days'

/** Vendors round adjusted prices, so the same history differs by a little from one download to the next. */
const ROUNDING = 1e-3

const priceOf = (bar: Bar): number => bar.adjClose || bar.close

/** A restated bar keeps what the new file lacks, as long as it is the same trade. */
function completed(bar: Bar, stored: Bar): Bar {
  if (Math.abs(bar.close / stored.close - 1) > ROUNDING) return bar
  return {
    ...bar,
    ...Object.fromEntries(
      PRICE_FIELDS.filter((field) => Number.isNaN(bar[field])).map((field) => [field, stored[field]])
    )
  }
}

/** The incoming bars that a stock's stored history lacks or has otherwise. */
export function changedBars(ticker: string, stored: Series, incoming: Series): { fresh: Bar[]; restated: Bar[] } {
  const known = new Map(toBars(stored).map((bar) => [bar.day, bar]))
  const bars = toBars(incoming)
  const overlap = bars.flatMap((bar) =>
    [known.get(bar.day)].flatMap((old) => (old ? [{ old, bar: completed(bar, old) }] : []))
  )

  // After a split or a dividend the vendor rescales all earlier days. Taking only some would leave a false move at the seam.
  const storedDays = [...known.keys()]
  const ends = [
    { inward: overlap.slice(0, 2), isSeam: (day: number) => storedDays[0] < day },
    { inward: overlap.slice(-2).reverse(), isSeam: (day: number) => storedDays[storedDays.length - 1] > day }
  ]
  for (const { inward, isSeam } of overlap.length ? ends : []) {
    // One corrected price differs from its neighbour. With no neighbour there is no telling.
    const [outer, inner = outer] = inward.map(({ old, bar }) => priceOf(bar) / priceOf(old))
    if (!isSeam(inward[0].bar.day) || Math.abs(outer - 1) <= ROUNDING || Math.abs(inner / outer - 1) > ROUNDING)
      continue
    throw new UserError(
      'partly-readjusted',
      `${ticker}: on ${toIsoDate(inward[0].bar.day)} these prices are ${outer.toPrecision(4)} times the stored ones, so the vendor may have ` +
        `adjusted its history. Import the whole of it, ${period(rangeOf(storedDays))}, or, to correct one price, the days around it too.`
    )
  }
  return {
    fresh: bars.filter(({ day }) => !known.has(day)),
    restated: overlap.filter(({ old, bar }) => !sameBar(old, bar)).map(({ bar }) => bar)
  }
}
