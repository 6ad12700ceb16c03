import type { Evaluation, Scores } from '@contract/results'
import type { Period } from '@contract/runs'
import { scoreForecasts, verdictOn } from '../evaluation/scores'
import { outsideBand } from '../market/benchmarks'
import type { Store } from '../store/database'
import { openResults, type OpenRun } from './results'

/** A benchmark data set is scored outside the benchmark band. */
export function scorePeriod({ run, dataset, market, results }: OpenRun, period: Period): Scores {
  return scoreForecasts(market, results.rise, run.split[period], dataset.benchmark ? outsideBand : undefined)
}

export function evaluateRun(store: Store, name: string): Evaluation {
  const opened = openResults(store, name)
  const { run, dataset, market, results } = opened
  const test = scorePeriod(opened, 'test')
  return {
    simulated: run.simulated,
    band: dataset.benchmark !== null,
    valid: scorePeriod(opened, 'valid'),
    test,
    testWithoutBand: dataset.benchmark ? scoreForecasts(market, results.rise, run.split.test) : undefined,
    verdict: verdictOn(test),
    warnings: run.warnings
  }
}
