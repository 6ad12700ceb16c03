import type { Outcome } from '../dataset/question'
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

/** An unchanged close is neither a rise nor a fall, so it counts in the rank correlation only. */
export function tallyOf(outcomes: Outcome[]): Tally {
  const tally = new Array<number>(RANKED + 1).fill(0)
  for (const { probability, direction, lastDirection } of outcomes) {
    if (direction === 'unchanged') continue
    const rose = direction === 'rise'
    tally[(rose ? FN : TN) + Number(probability > 0.5)]++
    tally[LOSS] -= Math.log(Math.max(1e-7, rose ? probability : 1 - probability))
    if (!lastDirection || lastDirection === 'unchanged') continue
    tally[FOLLOWS]++
    tally[REPEATS] += Number(lastDirection === direction)
  }
  const ranksOf = (figure: 'probability' | 'move') => centredRanks(outcomes.map((outcome) => outcome[figure]))
  const correlation = outcomes.length < 3 ? NaN : rankCorrelation(ranksOf('probability'), ranksOf('move'))
  if (!Number.isNaN(correlation)) {
    tally[CORRELATION] = correlation
    tally[RANKED] = 1
  }
  return tally
}
