import { z } from 'zod'
import { id, isoDate, name } from './values'

export const belief = z.enum(
  ['present', 'absent', 'required', 'forbidden'],
  'must be present, absent, required or forbidden'
)
export type Belief = z.infer<typeof belief>

export const DEFAULT_CONFIDENCE = 0.9
export const MAX_STATEMENTS = 1_000_000

/** One statement of G^p. An edge that no statement names is unknown. */
export const statement = z.object({
  source: z.string(),
  target: z.string(),
  /** Null means every lag. */
  lag: z.int('must be a whole number of days').positive('must be 1 or more').nullable(),
  belief,
  confidence: z
    .number()
    .min(0.5, 'must be at least 0.5')
    .lt(1, 'must be below 1; a certain edge is required or forbidden')
    .default(DEFAULT_CONFIDENCE),
  /** The day from which it holds; null for always. */
  from: isoDate.nullable().default(null),
  note: z.string().max(10_000, 'must be 10,000 characters or fewer').default('')
})
export type Statement = z.infer<typeof statement>

/** A prior has one statement for each of these. */
export const statementKey = ({ source, target, lag, from }: Statement): string =>
  JSON.stringify([source, target, lag, from])

export const priorName = z.object({ dataset: name, prior: name })
export type PriorName = z.infer<typeof priorName>

export const priorVersion = z.object({ name, version: id, createdAt: z.string(), change: z.string(), count: z.int() })
export type PriorVersion = z.infer<typeof priorVersion>

export const priorContent = priorVersion.extend({ statements: z.array(statement) })
export type PriorContent = z.infer<typeof priorContent>

export const priorEdit = priorName.extend({
  /** The version that was edited; 0 for a new prior. */
  base: z.int(),
  change: z.string().max(500),
  statements: z.array(statement).max(MAX_STATEMENTS)
})
export type PriorEdit = z.infer<typeof priorEdit>
