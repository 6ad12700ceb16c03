import type { Fit } from '../../forecasting/ensemble'
import { forecastFold } from '../../forecasting/fold'
import type { TaskContext } from '../../jobs/context'
import { stopwatch } from '../../jobs/pace'
import type { Engine } from '../../numerics/program'
import { RunFiles } from '../../store/run-files'
import type { StoredRun } from '../../store/runs'
import { laterFolds } from '../../training/walk-forward'
import type { inputsOf } from './run-inputs'

/** Retrains at each step of the test period, and writes each new model's forecasts over `first.rise` from its step on. */
export async function walkForward(
  engine: Engine,
  run: StoredRun,
  { observations, prior }: ReturnType<typeof inputsOf>,
  first: { fit: Fit; rise: Float32Array },
  context: TaskContext
): Promise<Float32Array> {
  const folds = run.walk ? laterFolds(observations.market.days, run.split, run.walk) : []
  const files = new RunFiles(context.store, run.id)
  const saved = files.readFit(run.settings.seeds)
  const rise = saved?.rise ?? first.rise
  let { fit, fold } = saved?.rise ? saved : { ...first, fold: 0 }
  if (!fold) files.saveFit(fit)
  const secondsLeft = stopwatch()

  for (const split of folds.slice(fold)) {
    const fraction = fold / folds.length
    const report = () =>
      context.report({
        stage: `Walking forward: step ${fold + 2} of ${folds.length + 1}`,
        fraction,
        secondsLeft: secondsLeft(fraction)
      })
    fit = await forecastFold(
      engine,
      { observations, prior, settings: run.settings, seed: run.seed, fold, split },
      fit,
      rise,
      report
    )
    files.saveFit(fit, { fold: ++fold, rise })
  }
  return rise
}
