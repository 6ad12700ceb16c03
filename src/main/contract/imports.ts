import { z } from 'zod'
import { benchmark, SCORE_NAMES } from './datasets'
import { repairs } from './health'
import { name } from './values'

/** What a user can say that a column holds. */
export const columnField = z.enum([
  ...(['date', 'time', 'published', 'zone', 'ticker', 'company', 'sector', 'marketValue', 'exchange'] as const),
  ...(['open', 'high', 'low', 'close', 'adjClose', 'volume', 'headline'] as const),
  ...SCORE_NAMES,
  'ignore'
])
const columnChoices = z.record(z.string(), columnField)
export type ColumnChoices = z.infer<typeof columnChoices>

/** How a file is written, where it cannot say so itself. A data set remembers these for each header. */
export const spellings = z.object({
  /** The zone of news times that carry none. */
  timezone: z.string().optional(),
  dateOrder: z.enum(['dmy', 'mdy', 'ymd']).optional(),
  decimal: z.enum(['point', 'comma']).optional(),
  /** For a vendor whose times are known to be off. */
  clock: z.enum(['correct', 'keep']).optional(),
  /** For news with no ticker column. */
  assign: z.enum(['company', 'file']).optional()
})
export type Spellings = z.infer<typeof spellings>

/** An import that needs one of these fails and names it. */
export const importOptions = spellings.extend(repairs.shape).extend({
  benchmark: benchmark.optional(),
  /** For stocks whose ticker does not name one. */
  exchange: z.string().optional(),
  encoding: z.string().optional(),
  duplicates: z.enum(['first', 'last']).optional(),
  /** By heading. */
  columns: columnChoices.optional(),
  /** Tickers, by the names that files use. */
  map: z.record(z.string(), name).optional()
})
export type ImportOptions = z.infer<typeof importOptions>

export const previewRequest = importOptions.extend({ dataset: z.string(), paths: z.array(z.string()).min(1) })
export const importRequest = previewRequest.extend({ dataset: name })
export type ImportRequest = z.infer<typeof importRequest>

export const downloadRequest = z.object({
  dataset: name,
  benchmark: benchmark.extract(['acl18', 'kdd17', 'cmin-us', 'cmin-cn'])
})
export type DownloadRequest = z.infer<typeof downloadRequest>

const previewTable = z.object({
  file: z.string(),
  /** Null where the header is not understood. */
  kind: z.enum(['prices', 'news', 'stocks', 'prior']).nullable(),
  columns: z.array(z.object({ heading: z.string(), field: z.string().nullable() })),
  rows: z.array(z.array(z.string())),
  /** Those that come from a header, a title or a file's name. */
  tickers: z.array(z.string())
})
export type PreviewTable = z.infer<typeof previewTable>

export const preview = z.object({ files: z.int(), tables: z.array(previewTable) })
export type Preview = z.infer<typeof preview>
