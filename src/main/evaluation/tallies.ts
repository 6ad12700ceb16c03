import { outcomeOf } from '../market/first-rules'
import type { Market } from '../market/market'
import type { Span } from '../market/split'
import { centredRanks, rankCorrelation } from '../numerics/ranks'

/** What one day adds to every score. Days add up. */
export type Tally = number[]
export const FN = 0
export const TP = 1
const TN = 2
const FP = 3
export const LOSS = 4
export const REPEATS = 5
export const FOLLOWS = 6
export const CORRELATION = 7
export const RANKED = 8

export const countOf = (tally: Tally): number => tally[FN] + tally[TP] + tally[TN] + tally[FP]

/** Eq. 15. */
export const accuracyOf = (tally: Tally): number => (tally[TP] + tally[TN]) / countOf(tally)

/** Eq. 16; 0 where a margin is empty, as when every forecast is the same. */
export function mccOf([fn, tp, tn, fp]: Tally): number {
  return (tp * tn - fp * fn) / (Math.sqrt((tp + fp) * (fn + tp) * (fn + tn) * (fp + tn)) || 1)
}

export const logLossOf = (tally: Tally): number => tally[LOSS] / countOf(tally)

/** One forecast and what came of it. */
export interface Outcome {
  stock: number
  probability: number
  move: number
  /** The stock's return the session before; NaN if it had none. */
  last: number
}

/** For each day of the span, the moves that `counts` accepts. `rise` is [day, stock]. */
export function outcomesOf(
  market: Market,
  rise: Float32Array,
  { start, end }: Span,
  counts?: (move: number) => boolean
): Outcome[][] {
  const stocks = market.stocks.length
  const moveOn = (stock: number, day: number) => outcomeOf(market.returns[stock][day], market.rules)
  return Array.from({ length: end - start }, (_, offset) => {
    const day = start + offset
    const outcomes = [] as Outcome[]
    for (let stock = 0; stock < stocks; stock++) {
      const move = moveOn(stock, day)
      const probability = rise[day * stocks + stock]
      if (Number.isNaN(move) || Number.isNaN(probability) || counts?.(move) === false) continue
      outcomes.push({ stock, probability, move, last: moveOn(stock, market.previous[stock][day]) })
    }
    return outcomes
  })
}

/** An unchanged close is neither a rise nor a fall, so it counts in the rank correlation only. */
export function tallyOf(outcomes: Outcome[]): Tally {
  const tally = new Array<number>(RANKED + 1).fill(0)
  for (const { probability, move, last } of outcomes) {
    if (move === 0) continue
    tally[(move > 0 ? FN : TN) + Number(probability > 0.5)]++
    tally[LOSS] -= Math.log(Math.max(1e-7, move > 0 ? probability : 1 - probability))
    if (!last) continue
    tally[FOLLOWS]++
    tally[REPEATS] += Number(last > 0 === move > 0)
  }
  const ranksOf = (figure: 'probability' | 'move') => centredRanks(outcomes.map((outcome) => outcome[figure]))
  const correlation = outcomes.length < 3 ? NaN : rankCorrelation(ranksOf('probability'), ranksOf('move'))
  if (!Number.isNaN(correlation)) {
    tally[CORRELATION] = correlation
    tally[RANKED] = 1
  }
  return tally
}
