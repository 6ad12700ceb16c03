import { z } from 'zod'

export const belief = z.enum(['present', 'absent', 'required', 'forbidden'])
export type Belief = z.infer<typeof belief>

export const DEFAULT_CONFIDENCE = 0.9

/** One statement of G^p. An edge that no statement names is unknown. */
export const statement = z.object({
  source: z.string(),
  target: z.string(),
  /** Null means every lag. */
  lag: z.int().positive().nullable(),
  belief,
  confidence: z.number().min(0.5).lt(1).default(DEFAULT_CONFIDENCE)
})
export type Statement = z.infer<typeof statement>
