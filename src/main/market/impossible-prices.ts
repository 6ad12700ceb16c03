import { percent } from '@contract/wording'
import { PRICE_FIELDS } from './bars'
import { mask, volumeSurge, type IsKept, type Screened } from './screened'

/** Rounding, and auctions that a vendor leaves out of the range. */
const RANGE_SLACK = 1.005
/** A range this far from a close that follows on from the last is on another scale. */
const OTHER_SCALE = 1.1
/** An open, high or low this far from the closes on both sides needs turmoil: heavy volume, a wild day before, or a first day. */
const STRAY = 1.5
const BEYOND_TURMOIL = 5
/** An open is traded at, so it gets less room, and less again where no range bears it out. */
const STRAY_OPEN = 1.25
const LONE_OPEN = 2
export const SURGE = 2.5

const DAY_PRICES = ['open', 'high', 'low'] as const
const WHOLE_BAR = [...PRICE_FIELDS]

const distance = (a: number, b: number): number => Math.max(a / b, b / a)

/** Masks what one bar and the close before it show to be impossible. One bar may be `spared`, since a delisting may pay nothing. */
export function maskImpossible(bars: Screened, isKept: IsKept, spared = -1): void {
  const { open, high, low, close, adjClose, volume } = bars
  const refuse = (bar: number, cleared: typeof WHOLE_BAR, text: string) =>
    mask(bars, 'badPrices', bar, cleared, text, isKept)
  const never = () => false
  const isOutside = (price: number, bar: number) => price > high[bar] * RANGE_SLACK || price < low[bar] / RANGE_SLACK
  const rangeOn = (bar: number) => `the day's range of ${low[bar]} to ${high[bar]}`
  let last = NaN

  for (let bar = 0; bar < close.length; bar++) {
    if (bar === spared) continue
    const closing = Number.isNaN(close[bar]) ? adjClose[bar] : close[bar]
    if (closing <= 0) {
      mask(bars, 'badPrices', bar, WHOLE_BAR, `closes at ${closing}, which only a rate can`, never)
      continue
    }
    if (volume[bar] < 0) volume[bar] = NaN
    if (open[bar] <= 0 || high[bar] <= 0 || low[bar] <= 0 || adjClose[bar] <= 0) {
      const fields = ([...DAY_PRICES, 'adjClose'] as const).filter((field) => bars[field][bar] <= 0)
      const named = fields.join(', ').replace('adjClose', 'adjusted close')
      mask(bars, 'badPrices', bar, fields, `has a price at or below zero for its ${named}`, never)
    }
    if (high[bar] < low[bar])
      mask(bars, 'highBelowLow', bar, ['high', 'low'], `has a high of ${high[bar]} below its low of ${low[bar]}`, never)

    if (isOutside(close[bar], bar)) {
      const edge = close[bar] > high[bar] ? high[bar] : low[bar]
      const isRangeWrong = distance(edge, close[bar]) > OTHER_SCALE && distance(close[bar], last) < distance(edge, last)
      const text = `closes at ${close[bar]}, outside ${rangeOn(bar)}`
      if (Number.isNaN(last)) last = close[bar]
      if (refuse(bar, isRangeWrong ? [...DAY_PRICES] : WHOLE_BAR, text) && !isRangeWrong) continue
    }
    if (isOutside(open[bar], bar)) refuse(bar, ['open'], `opens at ${open[bar]}, outside ${rangeOn(bar)}`)

    const top = Math.max(close[bar], last || 0)
    const bottom = Math.min(close[bar], last || Infinity)
    if (
      high[bar] > top * STRAY ||
      low[bar] < bottom / STRAY ||
      open[bar] > top * STRAY_OPEN ||
      open[bar] < bottom / STRAY_OPEN
    ) {
      const isTurmoil = !last || volumeSurge(bars, bar) >= SURGE || high[bar - 1] / low[bar - 1] > STRAY
      const stray = DAY_PRICES.filter((field) => {
        const usual = field === 'open' ? STRAY_OPEN : STRAY
        const wild = field === 'open' && !high[bar] ? LONE_OPEN : BEYOND_TURMOIL
        return Math.max(bars[field][bar] / top, bottom / bars[field][bar]) > (isTurmoil ? wild : usual)
      })
      if (stray.length)
        refuse(bar, stray, `has ${bars[stray[0]][bar]} for its ${stray[0]}, far from its close of ${close[bar]}`)
    }
    last = close[bar]
  }
}

/** Two prices that are rounded to the cent may be this far apart for no reason. */
const ROUNDING = 0.011
const LEAST_STEP = 0.01
/** A dividend this large shows in the open or the close. */
const LARGE_STEP = 0.07

/**
 * Fills `price`: the close times the file's own factor, adjusted over plain close. A day with no adjusted close takes the
 * nearest factor, so the two kinds of price never meet in a return. A real change of the factor takes a step out of the
 * close. One that puts a step in, or is gone the next day, is a fault.
 */
export function adjustCloses(bars: Screened, isKept: IsKept): void {
  const { open, close, adjClose, price, day } = bars
  const factorAt = (bar: number) => adjClose[bar] / close[bar]
  let last = close.findIndex((_, bar) => factorAt(bar) > 0)
  let factor = factorAt(last) || 1
  let correction = 1

  for (let bar = 0; bar < close.length; bar++) {
    const step = Math.log(factorAt(bar) / factor)
    if (Math.abs(step) > Math.max(LEAST_STEP, ROUNDING / Math.min(close[bar], adjClose[bar]))) {
      const move = Math.log(close[bar] / close[last])
      const isBlip = Math.abs(Math.log(factorAt(bar + 1) / factor)) < Math.abs(step) / 10
      const missesStep = (change: number) => !(Math.abs(change + step) <= Math.abs(change) + Math.abs(step) / 2)
      const addsStep =
        Math.abs(step) > LARGE_STEP &&
        !Number.isNaN(move) &&
        missesStep(move) &&
        missesStep(Math.log(open[bar] / close[last]))
      const text = `has an adjusted close that moves ${percent(Math.expm1(move + step), 0)} while its close moves ${percent(Math.expm1(move), 0)}`
      // Where the close is the one that strays, the adjusted close is right as it is.
      if (isBlip && Math.abs(move) > Math.abs(move + step) + Math.abs(step) / 2) {
        if (mask(bars, 'badPrices', bar, WHOLE_BAR, text, isKept)) continue
      } else if (isBlip) mask(bars, 'badPrices', bar, ['adjClose'], text, isKept)
      else if (addsStep) {
        bars.faults.push({ kind: 'badPrices', bar, count: 1, text, divisor: Math.exp(-step) })
        if (!isKept('badPrices', day[bar])) correction *= Math.exp(-step)
      }
    }
    factor = factorAt(bar) || factor
    price[bar] = correction * (adjClose[bar] || close[bar] * factor)
    if (close[bar] > 0) last = bar
  }
}
