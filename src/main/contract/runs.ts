import { z } from 'zod'
import { preset, settings } from './settings'
import { dateRange, id, isoDate, name } from './values'

export const engineName = z.enum(['cpu', 'webgpu', 'tensorflow'])
export type EngineName = z.infer<typeof engineName>
export const engineChoice = z.enum(['auto', ...engineName.options])
export type EngineChoice = z.infer<typeof engineChoice>

/** `device` is what the engine runs on, or why it is not available. */
export const device = z.object({ engine: engineName, available: z.boolean(), isGpu: z.boolean(), device: z.string() })
export type Device = z.infer<typeof device>

/** Retrains every so many test days, on all earlier days or on as many as at first. */
export const walk = z.object({ every: z.int().min(5), window: z.enum(['growing', 'rolling']).default('growing') })
export type Walk = z.infer<typeof walk>

export const trainRequest = z.object({
  dataset: name,
  run: name,
  preset: preset.default('default'),
  prior: name.optional(),
  /** A subset of the data set's tickers. */
  stocks: z.array(z.string()).min(1).optional(),
  /** The id of one of the data set's scorers, or `none` for prices only. */
  scorer: id.or(z.literal('none')).optional(),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(1),
  engine: engineChoice.default('auto'),
  validFrom: isoDate.optional(),
  testFrom: isoDate.optional(),
  walk: walk.optional(),
  /** Departures from the preset. */
  settings: settings.partial().default({})
})
export type TrainRequest = z.infer<typeof trainRequest>

/** The same data, days and settings as `from`, starting from its weights. */
export const retrainRequest = z.object({ from: name, run: name, prior: name, engine: engineChoice.default('auto') })
export type RetrainRequest = z.infer<typeof retrainRequest>

export const runEdit = z.object({ run: name, name: name.optional(), note: z.string().max(10_000).optional() })
export type RunEdit = z.infer<typeof runEdit>

const period = z.enum(['train', 'valid', 'test'])
export type Period = z.infer<typeof period>

export const split = z.record(period, dateRange)
export type Split = z.infer<typeof split>

/** How a run reads prices. Those of formats 1 to 4 keep the `first` rules, so that they give what they gave. */
export type PriceRules = 'first' | 'current'

export const run = z.object({
  id,
  name,
  note: z.string(),
  status: z.enum(['training', 'interrupted', 'trained']),
  createdAt: z.string(),
  dataset: name,
  simulated: z.boolean(),
  dataVersion: id,
  /** Null for all of the data set's. */
  stocks: z.array(z.string()).nullable(),
  /** What scored the news that the run saw; null when it saw prices only. */
  scorer: z.string().nullable(),
  prior: z.object({ name, version: id }).nullable(),
  /** The run that this one was retrained from, while that exists. */
  parent: name.nullable(),
  /** What may make its results look better or worse than they are. */
  warnings: z.array(z.string()),
  preset,
  settings,
  seed: z.int(),
  /** `auto` only until training has chosen. */
  engine: engineChoice,
  split,
  walk: walk.nullable(),
  medianStepMs: z.number().nullable(),
  trainingSeconds: z.number().nullable()
})
export type Run = z.infer<typeof run>

export const epoch = z.object({
  member: z.int(),
  epoch: z.int(),
  /** The loss without the graph's prior and entropy, so that the two can be compared. */
  trainLoss: z.number(),
  validLoss: z.number(),
  validAccuracy: z.number(),
  /** The sum of all edge probabilities. */
  expectedEdges: z.number()
})
export type Epoch = z.infer<typeof epoch>
