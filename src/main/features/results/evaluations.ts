import type { Breakdown, Evaluation, Scores } from '@contract/results'
import type { Period } from '@contract/runs'
import { counted } from '@contract/wording'
import { outcomesIn } from '../../dataset/question'
import { breakDown } from '../../evaluation/breakdown'
import { scoreOutcomes, verdictOn } from '../../evaluation/scores'
import { spanOf } from '../../market/split'
import type { Store } from '../../store/database'
import { countLooks, lookAt } from '../../store/looks'
import { openResults, type OpenRun } from '../runs/results'
import { requireRun } from '../runs/runs'
import type { Showing } from './showing'

/** A benchmark data set is scored outside the benchmark band. */
function outcomesOfRun({ run, dataset, market, results }: OpenRun, period: Period, band = dataset.benchmark !== null) {
  return outcomesIn(market, results.rise, spanOf(market.days, run.split[period]), band)
}

export const scorePeriod = (opened: OpenRun, period: Period, band?: boolean): Scores =>
  scoreOutcomes(outcomesOfRun(opened, period, band), opened.run.split[period])

export function evaluateRun(store: Store, name: string): Showing<Evaluation> {
  const opened = openResults(store, name)
  const { run, dataset } = opened
  const test = scorePeriod(opened, 'test')
  const value = {
    simulated: run.simulated,
    band: dataset.benchmark !== null,
    valid: scorePeriod(opened, 'valid'),
    test,
    testWithoutBand: dataset.benchmark ? scorePeriod(opened, 'test', false) : undefined,
    verdict: verdictOn(test),
    warnings: run.warnings
  }
  return { value, looks: [lookAt(run)] }
}

export function breakdownOf(store: Store, name: string): Showing<Breakdown> {
  const opened = openResults(store, name)
  const { run, market } = opened
  const tickers = market.stocks.map(({ ticker }) => ticker)
  return { value: breakDown(outcomesOfRun(opened, 'test'), tickers), looks: [lookAt(run)] }
}

/** How worn the run's test days are, in a sentence. */
export function describeLooks(store: Store, name: string): string {
  const { models, portfolios } = countLooks(store, requireRun(store, name))
  const caution = models > 1 || portfolios > 1 ? ' The best of several tries looks better than it is.' : ''
  return `These test days have been looked at with ${counted(models, 'model')} and ${counted(portfolios, 'portfolio')}.${caution}`
}

/** Whether the run has shown any skill, in a sentence. */
export function skillOf(store: Store, name: string): Showing<string> {
  const run = requireRun(store, name)
  return { value: run.skill ?? evaluateRun(store, name).value.verdict, looks: [lookAt(run)] }
}
