import { z } from 'zod'
import { dateRange, doubles, id, isoDate, name } from './values'

export const benchmark = z.enum(['acl18', 'kdd17', 'cmin-us', 'cmin-cn', 'ni225', 'ftse100'])
export type Benchmark = z.infer<typeof benchmark>

export const dataset = z.object({
  id,
  name,
  simulated: z.boolean(),
  benchmark: benchmark.nullable(),
  version: id,
  stocks: z.int(),
  days: z.int(),
  range: dateRange.nullable(),
  prices: z.int(),
  news: z.int(),
  /** By the scorer that has got furthest. */
  scoredNews: z.int()
})
export type Dataset = z.infer<typeof dataset>

/** All but a stock are drivers: they may lead, and are never forecast, scored or bought. A rate is in percent. */
export const seriesKind = z.enum(['stock', 'index', 'commodity', 'currency', 'rate'])
export type SeriesKind = z.infer<typeof seriesKind>

export const stock = z.object({
  ticker: z.string(),
  kind: seriesKind,
  company: z.string().nullable(),
  sector: z.string().nullable(),
  exchange: z.string(),
  marketValue: z.number().nullable(),
  /** The day of its last bar, whose close is what holders were paid, where a file says that it left the market. */
  delistedOn: isoDate.nullable()
})
export type Stock = z.infer<typeof stock>

export const stockCoverage = stock.extend({ range: dateRange.nullable(), prices: z.int(), news: z.int() })
export type StockCoverage = z.infer<typeof stockCoverage>

/** NaN where the source lacked the value. */
export const priceHistory = z.object({
  dates: z.array(isoDate),
  open: doubles,
  high: doubles,
  low: doubles,
  close: doubles,
  adjClose: doubles,
  volume: doubles,
  /** How many headlines have each day for their session. */
  news: z.array(z.int())
})
export type PriceHistory = z.infer<typeof priceHistory>

/** The paper's five dimensions, in the order of a score vector, with their scales. */
export const SCORE_SCALES = {
  correlation: [0, 10],
  sentiment: [-1, 1],
  importance: [0, 10],
  impact: [0, 10],
  duration: [0, 10]
} as const
export const SCORE_NAMES = Object.keys(SCORE_SCALES) as (keyof typeof SCORE_SCALES)[]

export const newsItem = z.object({
  /** A moment in UTC, or only a date where the time of day is unknown. */
  published: z.string(),
  ticker: z.string(),
  headline: z.string(),
  /** The first trading day that closed after it. It informs forecasts for later days only. */
  session: isoDate,
  scores: z.array(z.number()).nullable()
})
export type NewsItem = z.infer<typeof newsItem>

/** How many stocks have a price, and how many headlines there are, on each trading day. */
export const coverage = z.object({ dates: z.array(isoDate), stocks: z.array(z.int()), news: z.array(z.int()) })
export type Coverage = z.infer<typeof coverage>

/** One import, repair or undoing, with what the data set held after it. */
export const version = dataset.pick({ version: true, stocks: true, prices: true, news: true }).extend({
  createdAt: z.string(),
  change: z.string(),
  /** The version that undid it. */
  undoneIn: id.nullable(),
  undoable: z.boolean()
})
export type Version = z.infer<typeof version>

/** With `version`, it is refused unless that is the one that would be undone. */
export const undoRequest = z.object({ dataset: name, version: id.optional() })
export type UndoRequest = z.infer<typeof undoRequest>
