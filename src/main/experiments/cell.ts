import { z } from 'zod'
import { run } from '@contract/runs'

/** One model, trained once: all that decides its result, and where the data lie in this workspace. */
export const cell = z.object({
  /** The same on any machine that has the same data. */
  key: z.string(),
  dataset: z.string(),
  model: z.string(),
  setting: z.string(),
  news: z.string(),
  seed: z.int(),
  /** A setting that this version no longer has is dropped. */
  settings: run.shape.settings.strip(),
  split: run.shape.split,
  walk: run.shape.walk,
  band: z.boolean(),
  /** Without `stocks`, it reads all of them. A plan of format 4 has no `priceRules`. */
  source: z.object({
    id: z.int(),
    version: z.int(),
    scorerId: z.int().nullable(),
    revision: z.int(),
    stocks: z.array(z.string()).optional(),
    priceRules: z.enum(['first', 'current']).optional()
  })
})
export type Cell = z.infer<typeof cell>

const portfolio = z.object({ apv: z.number(), sharpe: z.number() })

/** As it travels between machines. */
export const cellResult = z.object({
  key: z.string(),
  validLogLoss: z.number(),
  /** The test days that have a move, and each one's tally. */
  days: z.array(z.int()).min(1),
  tallies: z.array(z.array(z.number())).min(1),
  curve: z.array(z.object({ validLoss: z.number(), validAccuracy: z.number() })),
  /** The top three, by the paper's convention and as they could be traded. */
  paper: portfolio,
  traded: portfolio,
  machine: z.string()
})
export type CellResult = z.infer<typeof cellResult>
