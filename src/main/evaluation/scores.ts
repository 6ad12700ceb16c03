import { UserError } from '@contract/errors'
import type { Scores } from '@contract/results'
import type { DateRange } from '@contract/values'
import type { DayOutcomes } from '../dataset/question'
import { resampler, totalOf } from '../numerics/resampling'
import { blocksOf } from './blocks'
import {
  accuracyOf,
  CORRELATION,
  countOf,
  FN,
  FOLLOWS,
  logLossOf,
  mccOf,
  RANKED,
  REPEATS,
  tallyOf,
  TP,
  type Tally
} from './tallies'

const correlationOf = (tally: Tally): number => tally[CORRELATION] / tally[RANKED]

export const figuresOf = (all: Tally) => ({
  count: countOf(all),
  accuracy: accuracyOf(all),
  mcc: mccOf(all),
  logLoss: logLossOf(all),
  rankCorrelation: all[RANKED] ? correlationOf(all) : null,
  riseShare: (all[FN] + all[TP]) / countOf(all),
  sameAsYesterday: all[REPEATS] / (all[FOLLOWS] || 1)
})

/** `days` has at least one move each. */
function scoresOf(days: Tally[]): Omit<Scores, 'range'> {
  const all = totalOf(days)
  const intervalOf = resampler(blocksOf(days))
  return {
    days: days.length,
    ...figuresOf(all),
    accuracyInterval: intervalOf(accuracyOf),
    mccInterval: intervalOf(mccOf),
    logLossInterval: intervalOf(logLossOf),
    rankCorrelationInterval: all[RANKED] ? intervalOf(correlationOf) : null
  }
}

/** `range` has the dates of the outcomes. */
export function scoreOutcomes(outcomes: DayOutcomes[], range: DateRange): Scores {
  const days = outcomes.map((day) => tallyOf(day.outcomes)).filter(countOf)
  if (!days.length) throw new UserError('empty-split', `There is no move to score from ${range.from} to ${range.to}.`)
  return { range, ...scoresOf(days) }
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
