import { z } from 'zod'
import type { PriceRules, Split, Walk } from '@contract/runs'
import type { Settings } from '@contract/settings'

/** One model, trained once: all that decides its result, and where the data lie in this workspace. */
export interface Cell {
  /** The same on any machine that has the same data. */
  key: string
  dataset: string
  model: string
  setting: string
  news: string
  seed: number
  settings: Settings
  split: Split
  walk: Walk | null
  band: boolean
  /** Without `stocks`, it reads all of them. A plan of format 4 has no `priceRules`. */
  source: {
    id: number
    version: number
    scorerId: number | null
    revision: number
    stocks?: string[]
    priceRules?: PriceRules
  }
}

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
