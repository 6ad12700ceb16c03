import type { Statement } from '@contract/priors'
import type { Split } from '@contract/runs'
import type { Settings } from '@contract/settings'
import type { Observations } from '../dataset/examples'
import type { Engine } from '../numerics/program'
import { Random } from '../numerics/random'
import { defineProblem } from '../training/problem'
import { trainSeeds } from '../training/seeds'
import { WARM_START } from '../training/walk-forward'
import { calibratedEnsemble } from './calibration'
import type { Fit } from './ensemble'

interface Fold {
  observations: Observations
  prior: Statement[]
  settings: Settings
  seed: number
  /** Its place among the later folds. */
  fold: number
  split: Split
}

/** Trains on from the last fit, and writes the new model's forecasts into `rise`, from the fold's first test day on. */
export async function forecastFold(
  engine: Engine,
  { observations, prior, settings, seed, fold, split }: Fold,
  last: Fit,
  rise: Float32Array,
  onEpoch: () => void
): Promise<Fit> {
  const problem = defineProblem(observations, prior, split, { ...settings, ...WARM_START })
  const starts = last.members.map((weights, member) => ({
    weights,
    random: Random.seeded(seed, 1000 * (fold + 1) + member)
  }))
  const trained = await trainSeeds(engine, problem, starts, onEpoch)
  await using ensemble = await calibratedEnsemble(
    engine,
    problem,
    trained.map(({ weights }) => weights)
  )
  const { start } = problem.spans.test
  const { stocks } = problem.examples
  rise.set(await ensemble.forecast(problem, { start, end: rise.length / stocks }), start * stocks)
  return ensemble.fit
}
