import type { Statement } from '@contract/priors'
import type { Split, Walk } from '@contract/runs'
import type { Settings } from '@contract/settings'
import type { Observations } from '../dataset/examples'
import type { Engine } from '../numerics/program'
import { defineProblem } from '../training/problem'
import { laterFolds, WARM_START } from '../training/walk-forward'
import type { Fit } from './ensemble'
import { fitEnsemble } from './fitting'

/** All that decides the forecasts of a run, or of an experiment's cell. */
interface Study {
  observations: Observations
  prior: Statement[]
  settings: Settings
  seed: number
  split: Split
  walk: Walk | null
}

interface WalkState {
  /** The last fold that was fitted. The first is 0. */
  fold: number
  fit: Fit
  /** [day, stock] */
  rise: Float32Array
}

interface WalkObserver {
  /** Of the `folds` that follow the first, `done` are fitted. */
  onEpoch(done: number, folds: number): void
  onFold?(state: WalkState): void
}

/**
 * Fits each fold that is left, from the weights of the one before, and writes its forecasts over `rise` from its first
 * test day on. Without a walk, none is left.
 */
export async function walkForward(
  engine: Engine,
  { observations, prior, settings, seed, split, walk }: Study,
  { fold, fit, rise }: WalkState,
  observer: WalkObserver
): Promise<void> {
  const { days, stocks } = observations.market
  const folds = walk ? laterFolds(days, split, walk) : []
  for (const later of folds.slice(fold)) {
    const problem = defineProblem(observations, prior, later, { ...settings, ...WARM_START })
    const start = { seed, fold: fold + 1, weights: fit.members }
    await using ensemble = await fitEnsemble(engine, problem, start, () => observer.onEpoch(fold, folds.length))
    const ahead = { start: problem.spans.test.start, end: rise.length / stocks.length }
    rise.set(await ensemble.forecast(problem, ahead), ahead.start * stocks.length)
    fit = ensemble.fit
    fold++
    observer.onFold?.({ fold, fit, rise })
  }
}
