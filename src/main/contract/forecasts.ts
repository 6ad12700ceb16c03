import { z } from 'zod'
import { SCORE_NAMES, SCORE_SCALES } from './datasets'
import { floats, isoDate, name } from './values'

const ticker = z.string().trim().toUpperCase()

export const forecastRequest = z.object({ run: name, from: isoDate.optional(), to: isoDate.optional() })
export type ForecastRequest = z.infer<typeof forecastRequest>

export const forecasts = z.object({
  dates: z.array(isoDate),
  tickers: z.array(z.string()),
  /** [date, stock]: the probability of a rise; NaN for a stock with no recent price. */
  probability: floats,
  notes: z.array(z.string())
})
export type Forecasts = z.infer<typeof forecasts>

/** Without a date, the next trading day. */
export const dayRequest = z.object({ run: name, date: isoDate.optional() })
export type DayRequest = z.infer<typeof dayRequest>

/** [stock]: the range that holds 90% of the forecasts of single seeds on single graphs. */
export const spread = z.object({ low: floats, high: floats })
export type Spread = z.infer<typeof spread>

export const explainRequest = dayRequest.extend({ ticker })
export type ExplainRequest = z.infer<typeof explainRequest>

/** What one stock's price on one day, or one headline, adds to a probability. */
const reason = z.object({
  source: z.string(),
  lag: z.int(),
  date: isoDate,
  kind: z.enum(['price', 'news']),
  effect: z.number(),
  /** The source's return that day. */
  move: z.number().nullable(),
  headline: z.string().nullable()
})
export type Reason = z.infer<typeof reason>

/** `base` and all the reasons' effects add up to `probability`. */
export const explanation = z.object({
  ticker: z.string(),
  date: isoDate,
  probability: z.number(),
  /** The forecast with no prices or news to go on. */
  base: z.number(),
  /** Largest first. */
  reasons: z.array(reason)
})
export type Explanation = z.infer<typeof explanation>

const fiveScores = z
  .array(z.number())
  .length(5)
  .refine(
    (scores) =>
      SCORE_NAMES.every((score, at) => scores[at] >= SCORE_SCALES[score][0] && scores[at] <= SCORE_SCALES[score][1]),
    'Sentiment runs from -1 to 1 and the other scores from 0 to 10'
  )

export const whatIfRequest = dayRequest.extend({
  ticker,
  /** In place of the stock's last return before that day. */
  move: z.number().gt(-1).max(10).optional(),
  /** Of one more headline before that return's close. */
  scores: fiveScores.optional()
})
export type WhatIfRequest = z.infer<typeof whatIfRequest>

/** Each stock's forecast on the day that it changes most, largest change first. Lag 1 is the day asked for. */
export const whatIf = z.array(
  z.object({ ticker: z.string(), lag: z.int(), before: z.number(), after: z.number(), change: z.number() })
)
export type WhatIf = z.infer<typeof whatIf>

export const journalEntry = z.object({
  run: z.string(),
  madeAt: z.string(),
  dataUpTo: isoDate,
  date: isoDate,
  /** Whether it was made before that day's close. */
  inTime: z.boolean(),
  /** Whether the run made a later forecast for the same day, from newer data. */
  superseded: z.boolean(),
  top: z.string(),
  /** Null until the day's prices are imported. */
  count: z.int().nullable(),
  accuracy: z.number().nullable(),
  /** The mean return of the top three, and of every stock, from close to close. */
  topReturn: z.number().nullable(),
  marketReturn: z.number().nullable(),
  /** Whether the prices have reached its day, and still hold no one-day move to score it on. */
  skipped: z.boolean()
})
export type JournalEntry = z.infer<typeof journalEntry>
