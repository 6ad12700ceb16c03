import { z } from 'zod'
import { dateRange, floats, interval, isoDate, name } from './values'

export const scores = z.object({
  range: dateRange,
  days: z.int(),
  count: z.int(),
  accuracy: z.number(),
  /** 95%, from resampling whole days, since stocks move together. */
  accuracyInterval: interval,
  mcc: z.number(),
  mccInterval: interval,
  /** The accuracy of always forecasting a rise. */
  riseShare: z.number()
})
export type Scores = z.infer<typeof scores>

export const evaluation = z.object({
  simulated: z.boolean(),
  /** Whether `valid` and `test` leave out the small moves of the benchmark band. */
  band: z.boolean(),
  valid: scores,
  test: scores,
  /** For a benchmark data set, the test days with every move counted. */
  testWithoutBand: scores.optional(),
  verdict: z.string(),
  warnings: z.array(z.string())
})
export type Evaluation = z.infer<typeof evaluation>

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

export const backtestRequest = z.object({
  run: name,
  /** The paper's convention: close to close, at no cost. */
  paper: z.boolean().default(false),
  top: z.int().positive().default(3),
  costBps: z.number().min(0).max(1000).default(10)
})
export type BacktestRequest = z.infer<typeof backtestRequest>

export const performance = z.object({
  apv: z.number(),
  /** Daily; null where the returns do not vary. */
  sharpe: z.number().nullable(),
  sharpeInterval: interval.nullable(),
  /** At each day's close, from a start of 1. */
  values: z.array(z.number())
})
export type Performance = z.infer<typeof performance>

export const backtest = performance.extend({
  simulated: z.boolean(),
  /** The strategy, in a sentence. */
  method: z.string(),
  dates: z.array(isoDate),
  holdings: z.array(z.array(z.string())),
  /** Every stock at equal daily weights, at no cost. */
  market: performance
})
export type Backtest = z.infer<typeof backtest>
