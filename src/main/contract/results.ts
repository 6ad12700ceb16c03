import { z } from 'zod'
import { STRATEGY_FACTS, type StrategyName } from './strategies'
import { dateRange, interval, isoDate, name } from './values'

/** Intervals are 95%, from resampling whole days, since stocks move together. */
export const scores = z.object({
  range: dateRange,
  days: z.int(),
  count: z.int(),
  accuracy: z.number(),
  accuracyInterval: interval,
  mcc: z.number(),
  mccInterval: interval,
  /** Always saying 50% scores 0.693. */
  logLoss: z.number(),
  logLossInterval: interval,
  /** Spearman's, between a day's forecasts and returns, averaged over days. Null with fewer than three stocks. */
  rankCorrelation: z.number().nullable(),
  rankCorrelationInterval: interval.nullable(),
  /** The accuracy of always forecasting a rise. */
  riseShare: z.number(),
  /** The accuracy of forecasting each stock's last move again. */
  sameAsYesterday: z.number()
})
export type Scores = z.infer<typeof scores>

/** The scores of one stock or month. */
const slice = scores
  .omit({ range: true, mccInterval: true, logLossInterval: true, rankCorrelationInterval: true })
  .extend({ name: z.string() })
export type Slice = z.infer<typeof slice>

export const breakdown = z.object({
  stocks: z.array(slice),
  months: z.array(slice),
  /** Forecasts in ten groups of equal size: their mean, and how often those stocks rose. */
  calibration: z.array(z.object({ forecast: z.number(), rose: z.number(), roseInterval: interval, count: z.int() }))
})
export type Breakdown = z.infer<typeof breakdown>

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

export const strategyKind = z.enum(Object.keys(STRATEGY_FACTS) as StrategyName[])

export const portfolioRules = z.object({
  strategy: strategyKind.default('top'),
  top: z.int().positive().default(3),
  /** How many holdings `low-turnover` may replace in a day. */
  swaps: z.int().positive().default(1),
  costBps: z.number().min(0).max(1000).default(10),
  slippageBps: z.number().min(0).max(1000).default(0),
  /** A ticker of the data set to hold for comparison, in place of every stock. */
  index: z.string().trim().toUpperCase().optional()
})
export type PortfolioRules = z.infer<typeof portfolioRules>

export const backtestRequest = portfolioRules.extend({
  run: name,
  /** The paper's convention: close to close, at no cost. */
  paper: z.boolean().default(false)
})
export type BacktestRequest = z.infer<typeof backtestRequest>

export const performance = z.object({
  apv: z.number(),
  /** Daily; null where the returns do not vary. */
  sharpe: z.number().nullable(),
  sharpeInterval: interval.nullable(),
  annualSharpe: z.number().nullable(),
  annualSharpeInterval: interval.nullable(),
  /** The deepest fall from a peak, as a negative share. */
  maxDrawdown: z.number(),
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
  drawdowns: z.array(z.number()),
  months: z.array(z.object({ month: z.string(), portfolio: z.number(), market: z.number() })),
  /** Half of what is bought and sold on the average day, as a share of the value. */
  turnover: z.number(),
  /** The cost of a trade at which it would end where it began. Null if it loses even at no cost. */
  breakEvenBps: z.number().nullable(),
  /** Every stock at equal daily weights and no cost, or the index. */
  market: performance.extend({ name: z.string() }),
  /** The same strategy with the forecasts permuted among the stocks: the range that holds 90%, and the share that it beat, with a tie as half. */
  random: z.object({ count: z.int(), low: z.array(z.number()), high: z.array(z.number()), beaten: z.number() }),
  warnings: z.array(z.string())
})
export type Backtest = z.infer<typeof backtest>

/** One stock on one day. Amounts are shares of the value; a short position or a sale is negative. */
export const position = z.object({
  date: isoDate,
  ticker: z.string(),
  /** At the close. */
  weight: z.number(),
  traded: z.number(),
  probability: z.number()
})
export type Position = z.infer<typeof position>
