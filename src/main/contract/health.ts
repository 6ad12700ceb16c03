import { z } from 'zod'
import { isoDate, name } from './values'

export const repairs = z.object({
  splits: z.enum(['adjust', 'keep']).optional(),
  badPrices: z.enum(['skip', 'keep']).optional(),
  highBelowLow: z.enum(['swap', 'skip']).optional(),
  stale: z.enum(['skip', 'keep']).optional()
})
export type Repairs = z.infer<typeof repairs>

export const finding = z.object({
  kind: z.enum(['splits', 'badPrices', 'highBelowLow', 'stale', 'missingSession', 'gap', 'orphanNews']),
  /** For a missing session, the exchange. */
  ticker: z.string(),
  date: isoDate.nullable(),
  /** What the stock does, as the rest of a sentence. */
  text: z.string()
})
export type Finding = z.infer<typeof finding>

/** Settles every finding of the kinds given, or only those of one stock or day. */
export const repairRequest = repairs.extend({
  dataset: name,
  ticker: z.string().optional(),
  date: isoDate.optional(),
  /** Tickers, by the names that news uses. */
  map: z.record(z.string(), name).optional()
})
export type RepairRequest = z.infer<typeof repairRequest>

/** Each kind's name, and what becomes of it while nobody decides. */
export const FINDINGS: Record<Finding['kind'], { title: string; meanwhile: string }> = {
  splits: {
    title: 'Likely unadjusted splits',
    meanwhile:
      'Training leaves out these moves until you adjust the earlier prices or keep the moves as real. So does a simulation, but it takes the worse reading of one that may be real.'
  },
  badPrices: {
    title: 'Bad prices',
    meanwhile:
      'Nothing trains or trades on these values. Skipping removes them, and leaves the rest of the history as it is.'
  },
  highBelowLow: {
    title: 'Highs below lows',
    meanwhile: 'Training leaves out these highs and lows until you swap them or skip the rows.'
  },
  stale: {
    title: 'Stale prices',
    meanwhile: 'They count as halts from the fifth day, or at once if the volume is zero or the price has never moved.'
  },
  missingSession: {
    title: 'Missing sessions',
    meanwhile: 'The move across them is left out. Import the missing days, or name the right exchange if it was closed.'
  },
  gap: {
    title: 'Gaps',
    meanwhile: 'These count as halts, and nothing is filled in. Import the missing days if the stock did trade.'
  },
  orphanNews: {
    title: 'News with no stock',
    meanwhile: 'Training leaves it out until you import its prices or map the name to a ticker.'
  }
}

export const describeFinding = ({ ticker, date, text }: Finding): string =>
  `${ticker}${date ? ` on ${date}` : ''} ${text}`
