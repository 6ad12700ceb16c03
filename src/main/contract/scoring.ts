import { z } from 'zod'
import { newsItem, SCORE_NAMES, SCORE_SCALES } from './datasets'
import { id, isoDate, name } from './values'

const path = z.string().min(1)

const prompting = {
  /** The model answers in words that stand for points on the scales, or in the paper's numbers. */
  answers: z.enum(['words', 'numbers']).default('words'),
  /** As the paper does. A repeated headline is then scored once for each time. */
  withTime: z.boolean().default(false)
}

const local = z.object({
  kind: z.literal('local'),
  /** A GGUF file, or a folder that holds one. */
  model: path,
  ...prompting,
  /** Items evaluated together. Each holds its own copy of the prompt. */
  parallel: z.int().min(1).max(64).optional()
})

/** The address before /chat/completions. */
export const serverAddress = z
  .url({ protocol: /^https?$/, error: 'expected an address such as http://localhost:8080/v1' })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'put the key in the keychain or the environment, not in the address')

const endpoint = z.object({
  kind: z.literal('endpoint'),
  url: serverAddress,
  model: z.string().min(1),
  ...prompting,
  parallel: z.int().min(1).max(256).default(4),
  perMinute: z.int().positive().optional()
})

const words = z.object({ kind: z.literal('words') })
const teacher = z.discriminatedUnion('kind', [local, endpoint])

/** What turns a headline into features. */
export const scorerSpec = z.discriminatedUnion('kind', [
  words,
  local,
  endpoint,
  z.object({ kind: z.literal('distilled'), teacher, encoder: path, sample: z.int().min(50).default(2000) }),
  /** A folder with an ONNX encoder, or a GGUF file. */
  z.object({ kind: z.literal('embedding'), model: path })
])
export type ScorerSpec = z.infer<typeof scorerSpec>
export type SpecOf<Kind extends ScorerSpec['kind']> = Extract<ScorerSpec, { kind: Kind }>

export const scoreRequest = z.object({ dataset: name, scorer: scorerSpec, limit: z.int().positive().optional() })
export type ScoreRequest = z.infer<typeof scoreRequest>

export const headlineRequest = z.object({
  scorer: z.discriminatedUnion('kind', [words, local, endpoint]),
  stock: z.string(),
  headline: z.string()
})
export type HeadlineRequest = z.infer<typeof headlineRequest>

export const scorerFacts = z.object({
  kind: z.enum(['imported', 'manual', 'words', 'local', 'endpoint', 'distilled', 'embedding']),
  label: z.string(),
  /** Five scores, or the length of an embedding. */
  width: z.int(),
  /** The model's training data may reach this day. */
  knowsUntil: isoDate.optional(),
  /** A distilled scorer learned from headlines up to this day. */
  fittedUntil: isoDate.optional(),
  /** Of a distilled scorer with its teacher, on items held out: a correlation for each score. */
  agreement: z.object({ items: z.int(), correlations: z.array(z.number().nullable()) }).optional(),
  /** All else that determines its output, such as the hashes of the model and the prompt. */
  provenance: z.record(z.string(), z.string())
})
export type ScorerFacts = z.infer<typeof scorerFacts>

export const datasetScorer = scorerFacts.extend({ id, scored: z.int(), warning: z.string().nullable() })
export type DatasetScorer = z.infer<typeof datasetScorer>

export const scoringCost = z.object({
  items: z.int(),
  seconds: z.number(),
  memoryBytes: z.number().nullable(),
  device: z.string()
})
export type ScoringCost = z.infer<typeof scoringCost>

export const catalogueModel = z.object({
  key: z.string(),
  title: z.string(),
  purpose: z.string(),
  use: z.enum(['language', 'encoder']),
  gigabytes: z.number(),
  /** Where it is, once downloaded. */
  path: z.string().nullable()
})
export type CatalogueModel = z.infer<typeof catalogueModel>

export const MAX_SEARCH_LENGTH = 200

export const newsQuery = z.object({
  dataset: name,
  scorer: id.optional(),
  ticker: z.string().optional(),
  search: z.string().max(MAX_SEARCH_LENGTH).optional(),
  /** The first and the last session. */
  from: isoDate.optional(),
  to: isoDate.optional(),
  /** Only items whose score lies in this range. */
  score: z.object({ name: z.enum(SCORE_NAMES), min: z.number(), max: z.number() }).optional(),
  sort: z.object({ by: z.enum(['session', 'ticker', 'headline', ...SCORE_NAMES]), descending: z.boolean() }).optional(),
  page: z.object({ offset: z.int().min(0), limit: z.int().min(1).max(1000) }).optional()
})
export type NewsQuery = z.infer<typeof newsQuery>
export type NewsSort = NonNullable<NewsQuery['sort']>

export const listedItem = newsItem.extend({ id, corrected: z.boolean() })
export type ListedItem = z.infer<typeof listedItem>

/** For each score, how many of a sample of items fall nearest to each of its 11 steps. */
export const distributions = z.object({ sampled: z.int(), counts: z.array(z.array(z.int())) })
export type Distributions = z.infer<typeof distributions>

export const sentimentSeries = z.array(z.object({ session: isoDate, sentiment: z.number() }))
export type SentimentSeries = z.infer<typeof sentimentSeries>

const onScales = (scores: number[]): boolean =>
  SCORE_NAMES.every((name, index) => scores[index] >= SCORE_SCALES[name][0] && scores[index] <= SCORE_SCALES[name][1])

/** Null takes a correction back. */
export const correction = z.object({
  dataset: name,
  id,
  scores: z
    .array(z.number())
    .length(SCORE_NAMES.length)
    .refine(onScales, 'Each score has to be on its scale')
    .nullable()
})
export type Correction = z.infer<typeof correction>
