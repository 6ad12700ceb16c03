import type { Evaluation } from '@contract/results'
import { scoreForecasts, verdictOn } from '../evaluation/scores'
import { outsideBand } from '../market/benchmarks'
import type { Store } from '../store/database'
import { openResults } from './results'

export function evaluateRun(store: Store, name: string): Evaluation {
  const { run, dataset, market, results } = openResults(store, name)
  const band = dataset.benchmark !== null
  const counts = band ? outsideBand : undefined
  const test = scoreForecasts(market, results.rise, run.split.test, counts)
  return {
    simulated: run.simulated,
    band,
    valid: scoreForecasts(market, results.rise, run.split.valid, counts),
    test,
    testWithoutBand: band ? scoreForecasts(market, results.rise, run.split.test) : undefined,
    verdict: verdictOn(test)
  }
}
