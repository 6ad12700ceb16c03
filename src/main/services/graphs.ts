import type { CausalGraph } from '@contract/results'
import type { Store } from '../store/database'
import { trueEdges } from '../store/datasets'
import { openResults } from './results'

export function causalGraph(store: Store, name: string): CausalGraph {
  const { run, market, results } = openResults(store, name)
  const { probability, strength } = results
  return {
    stocks: market.stocks,
    lags: run.settings.lags,
    probability,
    strength,
    score: probability.map((p) => Math.log((p + 1e-9) / (1 - p + 1e-9))),
    truth: run.simulated ? trueEdges(store, run.datasetId) : null
  }
}
