import type { Stock } from '@contract/datasets'
import { counted } from '@contract/wording'
import type { Series } from './bars'
import { fromIsoDate } from './days'
import { adjustCloses, maskImpossible } from './impossible-prices'
import { levelJumps } from './jumps'
import { markHalts, unscreened, type IsKept, type Screened } from './screened'

const STALE_DAYS = 5

/** Days that repeat the one before with no sign of trading. They are halts from the fifth, or at once if it never moved. */
function markStale(bars: Screened, isKept: IsKept): void {
  const { price, high, low, close, adjClose, volume, day } = bars
  let hasMoved = false
  let count = 0
  for (let bar = 1; bar <= price.length; bar++) {
    const isSame = price[bar] === price[bar - 1]
    const traded = hasMoved && volume[bar] > 0 && volume[bar] !== volume[bar - 1] && high[bar] !== low[bar]
    if (isSame && !traded) {
      if ((++count >= STALE_DAYS || !hasMoved) && !isKept('stale', day[bar - count + 1]))
        bars.still[bar] = bars.halted[bar] = 1
      continue
    }
    if (count >= STALE_DAYS) {
      const days = counted(count, 'more day')
      const how = hasMoved || bar < price.length ? `for ${days} with no sign of trading` : 'and never moves'
      const text = `stays at ${close[bar - 1] || adjClose[bar - 1]} ${how}`
      bars.faults.push({ kind: 'stale', bar: bar - count, count, text, cleared: ['close', 'adjClose'] })
    }
    hasMoved ||= Math.abs(price[bar] - price[bar - 1]) > 0
    count = 0
  }
}

/** A rate in percent, as a price whose return is the rate's change: a basis point is 0.0001, above zero or below. */
function fromRate(bars: Screened): Screened {
  for (const field of ['open', 'high', 'low', 'close', 'adjClose'] as const)
    bars[field] = bars[field].map((rate) => Math.exp(rate / 100))
  bars.price = bars.close.map((close, bar) => close || bars.adjClose[bar])
  return bars
}

/** A worthless holding still needs a price to be valued at. */
const NEXT_TO_NOTHING = 1e-9

/** Finds a series' faults and masks them. docs/prices.md has the rules. */
export function screen(
  series: Series,
  stock: Pick<Stock, 'kind' | 'exchange' | 'delistedOn'>,
  isKept: IsKept
): Screened {
  const bars = unscreened(series)
  if (stock.kind === 'rate') return fromRate(bars)
  const final = bars.day.length - 1
  const delisting = stock.delistedOn && bars.day[final] === fromIsoDate(stock.delistedOn) ? final : -1

  maskImpossible(bars, isKept, delisting)
  adjustCloses(bars, isKept)
  levelJumps(bars, stock, isKept, delisting)
  markStale(bars, isKept)
  // Many an index has a volume of zero on some days.
  if (stock.kind === 'stock') markHalts(bars)
  if (delisting >= 0) {
    bars.price[delisting] ||= NEXT_TO_NOTHING
    bars.halted[delisting] = 1
  }
  return bars
}
