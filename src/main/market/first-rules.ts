// How runs of formats 1 to 4 read prices. Their results depend on it, so it never changes.
import type { Stock } from '@contract/datasets'
import type { Series } from './bars'
import { mayBeJump, splitBehind } from './split-ratios'
import { markHalts, unscreened, type IsKept, type Screened } from './screened'

const WILD_RANGE = 1.2

const openingRange = ({ open, close }: Screened, bar: number): number =>
  Math.max(open[bar] / close[bar], close[bar] / open[bar])

function divisorBetween(bars: Screened, last: number, bar: number): number | undefined {
  const { open, high, low, close, adjClose } = bars
  const closes = adjClose[last] > 0 && adjClose[bar] > 0 ? adjClose : close
  const ratio = closes[bar] / closes[last]
  if (!mayBeJump(ratio) || (high[bar] / low[bar] || openingRange(bars, bar)) > WILD_RANGE) return
  const split = splitBehind(ratio)
  if (split || closes === adjClose || (ratio > 0.6 && ratio < 1.8)) return split
  return close[last] / (openingRange(bars, bar) <= WILD_RANGE ? open : close)[bar]
}

export function screenByFirstRules(series: Series, { ticker }: Stock, isKept: IsKept): Screened {
  const bars = unscreened(series)
  const { day, open, high, low, close, adjClose, price } = bars
  const first = close.findIndex((_, bar) => adjClose[bar] / close[bar] > 0)
  let factor = adjClose[first] / close[first] || 1
  let levelling = 1
  let last = -1
  for (let bar = 0; bar < day.length; bar++) {
    factor = adjClose[bar] / close[bar] || factor
    const value = adjClose[bar] || close[bar] * factor
    if (!(value > 0)) continue
    const divisor = mayBeJump((value * levelling) / price[last]) && divisorBetween(bars, last, bar)
    if (divisor && !isKept('splits', day[bar])) {
      levelling *= divisor
      bars.still[bar] = 1
      bars.steps.push({ bar, ratio: 1 / divisor, isDoubtful: false })
    }
    price[bar] = value * levelling
    last = bar
  }
  for (const { bar } of bars.steps) if (!(openingRange(bars, bar) <= WILD_RANGE)) open[bar] = NaN
  for (let bar = 0; bar < day.length; bar++) if (high[bar] < low[bar]) high[bar] = low[bar] = NaN
  markHalts(bars)
  if (ticker.startsWith('^')) bars.halted.fill(1)
  return bars
}
