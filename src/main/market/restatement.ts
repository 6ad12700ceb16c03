import { UserError } from '@contract/errors'
import { PRICE_FIELDS, sameBar, toBars, type Bar, type Series } from './bars'
import { toIsoDate } from './days'

/** Vendors round adjusted prices, so the same history differs by a little from one download to the next. */
const ROUNDING = 1e-3

const priceOf = (bar: Bar): number => bar.adjClose || bar.close

/** A restated bar keeps what the new file lacks, as long as it is the same trade. */
function completed(bar: Bar, stored: Bar): Bar {
  if (bar.close !== stored.close) return bar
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
  const [first, second] = overlap.slice(0, 2).map(({ old, bar }) => priceOf(bar) / priceOf(old))
  const rescaled = Math.abs(first - 1) > ROUNDING && Math.abs(second / first - 1) < ROUNDING
  if (rescaled && stored[0] < bars[0].day) {
    throw new UserError(
      'partly-readjusted',
      `${ticker}: these prices are ${first.toPrecision(4)} times the stored ones from ${toIsoDate(overlap[0].bar.day)} on, so the vendor has ` +
        `adjusted its history. Import the whole of it, from ${toIsoDate(stored[0])}.`
    )
  }
  return {
    fresh: bars.filter(({ day }) => !known.has(day)),
    restated: overlap.filter(({ old, bar }) => !sameBar(old, bar)).map(({ bar }) => bar)
  }
}
