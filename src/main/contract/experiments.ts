import { z } from 'zod'
import { walk } from './runs'
import { baselineName, preset, settings } from './settings'
import { interval, isoDate, name } from './values'

export const FIGURES = ['accuracy', 'mcc', 'logLoss', 'apv', 'sharpe', 'tradedApv', 'tradedSharpe'] as const
const figure = z.enum(FIGURES)
export type Figure = z.infer<typeof figure>

const seeds = z.int().min(1).max(100)
const choices = z.partialRecord(
  settings.keyof(),
  z
    .array(z.union([z.number(), z.string(), z.boolean()]))
    .min(1)
    .max(100)
)

const modelSpec = z.strictObject({
  preset: z.enum([...preset.options, ...baselineName.options]).default('default'),
  settings: settings.partial().default({}),
  /** `none`, or text in the kind or label of one of the data set's scorers. By default, the one that a run would use. */
  news: z.string().optional(),
  seeds: seeds.optional(),
  /** Every combination is tried, and the best on the validation days is reported. */
  grid: choices.optional(),
  /** Each value is tried alone, and reported. */
  sweep: choices.optional(),
  /** The paper's figures, by data set, or by data set and setting such as `acl18 lags=3`. */
  published: z.record(z.string(), z.partialRecord(figure, z.number())).default({})
})
export type ModelSpec = z.infer<typeof modelSpec>

const datasetSpec = z.strictObject({
  /** A data set's name, or else its benchmark's. */
  name,
  validFrom: isoDate.optional(),
  testFrom: isoDate.optional(),
  /** No later day is used. */
  testTo: isoDate.optional(),
  walk: walk.optional(),
  seeds: seeds.optional()
})
export type DatasetSpec = z.infer<typeof datasetSpec>

export const experimentFile = z.strictObject({
  name,
  title: z.string().default(''),
  datasets: z.array(z.union([name.transform((name): DatasetSpec => ({ name })), datasetSpec])).min(1),
  /** By label. The first is the one that the others are compared with. */
  models: z.record(name, modelSpec),
  seeds: seeds.default(3),
  /** The news of every model that names none. */
  news: z.string().optional(),
  /** Whether a benchmark leaves out the small moves of its band. */
  band: z.boolean().default(true),
  figures: z.array(figure).min(1).default(['accuracy', 'mcc', 'logLoss'])
})
export type ExperimentFile = z.infer<typeof experimentFile>

/** A file's path, or the name of one that comes with the app. The rest narrow or redirect it. */
export const experimentRequest = z.object({
  file: z.string(),
  dataset: name.optional(),
  models: z.array(z.string()).optional(),
  seeds: seeds.optional(),
  /** Wherever the experiment reads this data set, it reads only these stocks. */
  subset: z.object({ dataset: name, stocks: z.array(z.string().trim().toUpperCase()).min(1) }).optional()
})
export type ExperimentRequest = z.infer<typeof experimentRequest>

/** The data that an experiment is of. `stocks` is null for all of them. */
const source = z.object({ dataset: z.string(), version: z.int(), stocks: z.array(z.string()).nullable() })
export type ExperimentSource = z.infer<typeof source>

export const experiment = z.object({
  /** It is made of several names, and so may be longer than one. */
  name: z.string(),
  title: z.string(),
  cells: z.int(),
  done: z.int(),
  sources: z.array(source)
})
export type Experiment = z.infer<typeof experiment>

/** The mean over seeds and their standard deviation. The 95% interval comes from resampling days. */
const figureSummary = z.object({
  mean: z.number(),
  deviation: z.number().nullable(),
  interval: interval.nullable(),
  published: z.number().nullable()
})
export type FigureSummary = z.infer<typeof figureSummary>

const resultRow = z.object({
  dataset: z.string(),
  model: z.string(),
  /** Such as `lags=3`; empty where nothing is varied. */
  setting: z.string(),
  /** Whether it has its model's lowest log loss on the validation days. */
  chosen: z.boolean(),
  swept: z.boolean(),
  news: z.string(),
  seeds: z.int(),
  validLogLoss: z.number(),
  figures: z.record(figure, figureSummary),
  /** The validation loss after each epoch, for the first seed. */
  curve: z.array(z.object({ validLoss: z.number(), validAccuracy: z.number() }))
})
export type ResultRow = z.infer<typeof resultRow>

const gap = z.object({ value: z.number(), interval })
/** The first model's figure less another's, on the same days. */
const difference = z.object({ dataset: z.string(), model: z.string(), accuracy: gap, mcc: gap, logLoss: gap })
export type Difference = z.infer<typeof difference>

export const experimentResults = experiment.extend({
  figures: z.array(figure),
  reference: z.string(),
  rows: z.array(resultRow),
  differences: z.array(difference),
  notes: z.array(z.string())
})
export type ExperimentResults = z.infer<typeof experimentResults>

export const tableFormat = z.enum(['markdown', 'csv', 'latex'])
