import { UserError } from '@contract/errors'
import type { Scores } from '@contract/results'
import type { DateRange } from '@contract/values'
import type { Market } from '../market/market'
import { spanOf } from '../market/split'
import { resampledInterval } from './resampling'

/** Counts of [false negatives, true positives, true negatives, false positives]. */
export type Confusion = [fn: number, tp: number, tn: number, fp: number]

/** Eq. 15. */
export const accuracyOf = ([fn, tp, tn, fp]: Confusion): number => (tp + tn) / (tp + tn + fp + fn)

/** Eq. 16; 0 where a margin is empty, as when every forecast is the same. */
export function mccOf([fn, tp, tn, fp]: Confusion): number {
  return (tp * tn - fp * fn) / (Math.sqrt((tp + fp) * (fn + tp) * (fn + tn) * (fp + tn)) || 1)
}

function total(days: Confusion[]): Confusion {
  const sum: Confusion = [0, 0, 0, 0]
  for (const day of days) for (let cell = 0; cell < 4; cell++) sum[cell] += day[cell]
  return sum
}

/** Scores `rise`, which is [day, stock], on the moves in the range that `counts` accepts. */
export function scoreForecasts(
  market: Market,
  rise: Float32Array,
  range: DateRange,
  counts?: (move: number) => boolean
): Scores {
  const { start, end } = spanOf(market.days, range)
  const days: Confusion[] = []
  for (let day = start; day < end; day++) {
    const confusion: Confusion = [0, 0, 0, 0]
    market.returns.forEach((returns, stock) => {
      const [move, probability] = [returns[day], rise[day * market.stocks.length + stock]]
      if (Number.isNaN(move) || Number.isNaN(probability) || counts?.(move) === false) return
      confusion[(move > 0 ? 0 : 2) + Number(probability > 0.5)]++
    })
    if (confusion.some(Boolean)) days.push(confusion)
  }
  if (!days.length) throw new UserError('empty-split', `There is no move to score from ${range.from} to ${range.to}.`)

  const all = total(days)
  const [fn, tp, tn, fp] = all
  const count = fn + tp + tn + fp
  return {
    range,
    days: days.length,
    count,
    accuracy: accuracyOf(all),
    accuracyInterval: resampledInterval(days, (sample) => accuracyOf(total(sample))),
    mcc: mccOf(all),
    mccInterval: resampledInterval(days, (sample) => mccOf(total(sample))),
    riseShare: (fn + tp) / count
  }
}

/** Resampling fewer days than this gives intervals that are too narrow. */
const MIN_DAYS_FOR_VERDICT = 20

export function verdictOn({ days, accuracyInterval: [lowest], mccInterval, riseShare }: Scores): string {
  if (days < MIN_DAYS_FOR_VERDICT) return `${days} test days are too few to tell skill from chance.`
  const beatsGuess = lowest > Math.max(riseShare, 1 - riseShare)
  if (mccInterval[0] <= 0) return `On these ${days} test days the forecasts cannot be told from chance.`
  return beatsGuess
    ? `On these ${days} test days the forecasts beat chance, and beat always guessing the commoner move.`
    : `On these ${days} test days the forecasts follow the moves, but do not clearly beat always guessing the commoner move.`
}
