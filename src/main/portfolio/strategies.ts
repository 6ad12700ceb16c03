import { sum } from 'es-toolkit'
import type { StrategyName, StrategyOptions } from '@contract/strategies'
import type { Orders } from './account'

/** One day as a strategy sees it. */
export interface StrategyView {
  /** The first, or last, tradable stocks of the ranking, as many as there are up to `count`. */
  pick(count: number, from?: 'bottom'): number[]
  probabilityOf(stock: number): number
  /** Those that can be sold. */
  held: number[]
  /** How many more are held, and halted. */
  halted: number
}

type Strategy = (view: StrategyView, options: StrategyOptions) => Orders

const equally = (stocks: number[], total = 1): Orders => ({ stocks, weights: stocks.map(() => total / stocks.length) })

/** Each strategy's orders for a day. Its name and wording are in contract/strategies.ts, and no other code names it. */
export const STRATEGIES: Record<StrategyName, Strategy> = {
  /** Section 5.5. */
  top: (view, { top }) => equally(view.pick(top)),

  'long-short'(view, { top }) {
    const both = view.pick(2 * top)
    const count = Math.floor(both.length / 2)
    const long = equally(both.slice(0, count), 0.5)
    const short = equally(view.pick(count, 'bottom'), -0.5)
    return { stocks: [...long.stocks, ...short.stocks], weights: [...long.weights, ...short.weights] }
  },

  weighted(view, { top }) {
    const stocks = view.pick(top).filter((stock) => view.probabilityOf(stock) > 0.5)
    const edges = stocks.map((stock) => view.probabilityOf(stock) - 0.5)
    const total = sum(edges)
    return { stocks, weights: edges.map((edge) => edge / total) }
  },

  'low-turnover'(view, { top, swaps }) {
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
