import { z } from 'zod'
import { benchmark, SCORE_NAMES, seriesKind } from './datasets'
import { failure } from './errors'
import { repairs } from './health'
import { dateRange, isoDate, name } from './values'

/** What a user can say that a column holds. */
export const columnField = z.enum([
  ...([
    'date',
    'time',
    'published',
    'updated',
    'zone',
    'ticker',
    'company',
    'sector',
    'marketValue',
    'exchange',
    'kind',
    'identifier'
  ] as const),
  ...(['open', 'high', 'low', 'close', 'adjClose', 'volume', 'headline'] as const),
  ...(['dividend', 'splitRatio', 'splitDivisor', 'adjustmentFactor', 'totalReturn', 'delistingReturn'] as const),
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
  /** For prices that may be another stock's than the stored one of their ticker. */
  conflicts: z.enum(['replace', 'skip']).optional(),
  /** For a ticker whose prices have a long gap and a jump, and no identifier. */
  reusedTickers: z.enum(['separate', 'join']).optional(),
  /** By ticker, for series in the files or in the data set. */
  kinds: z.record(z.string(), seriesKind).optional(),
  /** By heading. */
  columns: columnChoices.optional(),
  /** Tickers, by the names that files use. */
  map: z.record(z.string(), name).optional()
})
export type ImportOptions = z.infer<typeof importOptions>

export const previewRequest = importOptions.extend({ dataset: z.string(), paths: z.array(z.string()).min(1) })
export const importRequest = importOptions
  .extend({ dataset: name, paths: z.array(z.string()) })
  .refine(({ paths, kinds = {} }) => paths.length + Object.keys(kinds).length > 0, {
    path: ['paths'],
    error: 'Name some files, or the kind of a stored series.'
  })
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
  /** The rows' dates as they are read; null where one is in doubt. */
  dates: z.array(isoDate.nullable()),
  /** Names that come from a header, a title or a file's name, each with the ticker that it gets. */
  tickers: z.array(z.object({ name: z.string(), ticker: z.string() }))
})
export type PreviewTable = z.infer<typeof previewTable>

/** What an import would do to one stock. */
const destination = z.object({
  ticker: z.string(),
  kind: seriesKind,
  isNew: z.boolean(),
  exchange: z.string(),
  movedFrom: z.string().nullable(),
  /** Of its prices in the files, or else of its headlines. */
  range: dateRange.nullable(),
  /** Counts of days. */
  added: z.int(),
  restated: z.int(),
  /** In the files, whether stored already or not. */
  headlines: z.int()
})
export type Destination = z.infer<typeof destination>

export const preview = z.object({
  files: z.int(),
  tables: z.array(previewTable),
  /** Null where the import would stop, or the files are too large to wait for. */
  destinations: z.array(destination).nullable(),
  /** What it would stop at. */
  obstacle: failure.optional(),
  /** Earlier answers that apply, and what else it would remark on. */
  notes: z.array(z.string())
})
export type Preview = z.infer<typeof preview>
