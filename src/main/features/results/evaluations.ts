import type { Breakdown, Evaluation, Scores } from '@contract/results'
import type { Period } from '@contract/runs'
import { counted } from '@contract/wording'
import { breakDown } from '../../evaluation/breakdown'
import { scoreForecasts, verdictOn } from '../../evaluation/scores'
import { outsideBand } from '../../market/benchmarks'
import { spanOf } from '../../market/split'
import type { Store } from '../../store/database'
import { countLooks, recordLook } from '../../store/looks'
import { openResults, type OpenRun } from '../runs/results'
import { requireRun } from '../runs/runs'

/** A benchmark data set is scored outside the benchmark band. */
const bandOf = ({ dataset }: OpenRun) => (dataset.benchmark ? outsideBand : undefined)

export function scorePeriod(opened: OpenRun, period: Period): Scores {
  return scoreForecasts(opened.market, opened.results.rise, opened.run.split[period], bandOf(opened))
}

export function evaluateRun(store: Store, name: string): Evaluation {
  const opened = openResults(store, name)
  const { run, dataset, market, results } = opened
  const test = scorePeriod(opened, 'test')
  recordLook(store, run)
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

export function breakdownOf(store: Store, name: string): Breakdown {
  const opened = openResults(store, name)
  const { run, market, results } = opened
  recordLook(store, run)
  return breakDown(market, results.rise, spanOf(market.days, run.split.test), bandOf(opened))
}

/** How worn the run's test days are, in a sentence. */
export function describeLooks(store: Store, name: string): string {
  const { models, portfolios } = countLooks(store, requireRun(store, name))
  const caution = models > 1 || portfolios > 1 ? ' The best of several tries looks better than it is.' : ''
  return `These test days have been looked at with ${counted(models, 'model')} and ${counted(portfolios, 'portfolio')}.${caution}`
}

/** Whether the run has shown any skill, in a sentence. */
export function skillOf(store: Store, name: string): string {
  const run = requireRun(store, name)
  recordLook(store, run)
  return run.skill ?? evaluateRun(store, name).verdict
}
