import { counted } from './wording'

export interface StrategyOptions {
  top: number
  swaps: number
}

interface StrategyFacts {
  /** In the window's list. */
  label: string
  describe(options: StrategyOptions): string
  /** Whether it holds `top` stocks short as well as long. */
  shorts?: boolean
  usesSwaps?: boolean
}

const FACTS = {
  top: {
    label: 'Top stocks',
    describe: ({ top }) => `The top ${top} at equal weights`
  },
  'long-short': {
    label: 'Long and short',
    describe: ({ top }) =>
      `Half the value long in the top ${top} and half short in the bottom ${top}, with no borrowing fee`,
    shorts: true
  },
  weighted: {
    label: 'By probability',
    describe: ({ top }) => `The top ${top}, weighted by how far each probability is above a half`
  },
  'low-turnover': {
    label: 'Low turnover',
    describe: ({ top, swaps }) =>
      `${counted(top, 'stock')} held, replacing at most ${swaps} a day that left the top ${top}`,
    usesSwaps: true
  }
} satisfies Record<string, StrategyFacts>

export type StrategyName = keyof typeof FACTS

/**
 * What the window, the command line and reports know of each strategy. A new one takes an entry here, its orders in
 * portfolio/strategies.ts, and a row in docs/results.md.
 */
export const STRATEGY_FACTS: Record<StrategyName, StrategyFacts> = FACTS
