import { sum } from 'es-toolkit'
import type { BacktestRequest } from '@contract/results'
import { counted } from '@contract/wording'
import type { Orders } from './account'

/** The stocks that have a forecast for a day, likeliest to rise first. A tie goes to the earlier ticker. */
export interface Ranking {
  stocks: Uint32Array
  /** [stock] */
  probability: Float32Array
}

export function rankingOf(probability: Float32Array): Ranking {
  // The bits of a positive float sort as it does, so one native sort of 64-bit keys does it, several times faster.
  const bits = new Uint32Array(probability.buffer, probability.byteOffset, probability.length)
  const keys = new Uint32Array(2 * bits.length)
  let count = 0
  for (let stock = 0; stock < bits.length; stock++) {
    if (!(probability[stock] >= 0)) continue
    keys[2 * count] = stock
    keys[2 * count++ + 1] = ~bits[stock]
  }
  new BigUint64Array(keys.buffer, 0, count).sort()
  const stocks = new Uint32Array(count)
  for (let rank = 0; rank < count; rank++) stocks[rank] = keys[2 * rank]
  return { stocks, probability }
}

/** One day as a strategy sees it. */
export interface View {
  /** The first, or last, tradable stocks of the ranking, as many as there are up to `count`. */
  pick(count: number, from?: 'bottom'): number[]
  probabilityOf(stock: number): number
  /** Those that can be sold. */
  held: number[]
  /** How many more are held, and halted. */
  halted: number
}

export type Strategy = (view: View) => Orders
type Rules = Pick<BacktestRequest, 'top' | 'swaps'>

const equally = (stocks: number[], total = 1): Orders => ({ stocks, weights: stocks.map(() => total / stocks.length) })

export const STRATEGIES: Record<
  BacktestRequest['strategy'],
  { describe(rules: Rules): string; of(rules: Rules): Strategy }
> = {
  /** Section 5.5. */
  top: {
    describe: ({ top }) => `The top ${top} at equal weights`,
    of:
      ({ top }) =>
      (view) =>
        equally(view.pick(top))
  },
  'long-short': {
    describe: ({ top }) =>
      `Half the value long in the top ${top} and half short in the bottom ${top}, with no borrowing fee`,
    of:
      ({ top }) =>
      (view) => {
        const both = view.pick(2 * top)
        const count = Math.floor(both.length / 2)
        const long = equally(both.slice(0, count), 0.5)
        const short = equally(view.pick(count, 'bottom'), -0.5)
        return { stocks: [...long.stocks, ...short.stocks], weights: [...long.weights, ...short.weights] }
      }
  },
  weighted: {
    describe: ({ top }) => `The top ${top}, weighted by how far each probability is above a half`,
    of:
      ({ top }) =>
      (view) => {
        const stocks = view.pick(top).filter((stock) => view.probabilityOf(stock) > 0.5)
        const edges = stocks.map((stock) => view.probabilityOf(stock) - 0.5)
        const total = sum(edges)
        return { stocks, weights: edges.map((edge) => edge / total) }
      }
  },
  'low-turnover': {
    describe: ({ top, swaps }) =>
      `${counted(top, 'stock')} held, replacing at most ${swaps} a day that left the top ${top}`,
    of:
      ({ top, swaps }) =>
      (view) => {
        const best = view.pick(Math.max(0, top - view.halted))
        const wanted = new Set(best)
        const held = new Set(view.held)
        const fallen = view.held.filter((stock) => !wanted.has(stock))
        const sold = fallen.sort((a, b) => (view.probabilityOf(a) || 0) - (view.probabilityOf(b) || 0)).slice(0, swaps)
        const kept = view.held.filter((stock) => !sold.includes(stock))
        const bought = best.filter((stock) => !held.has(stock)).slice(0, Math.max(0, best.length - kept.length))
        return { ...equally(bought), kept }
      }
  }
}
