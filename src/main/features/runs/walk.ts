import type { Fit } from '../../forecasting/ensemble'
import { walkForward } from '../../forecasting/walk'
import type { TaskContext } from '../../jobs/context'
import { stopwatch } from '../../jobs/pace'
import type { Engine } from '../../numerics/program'
import { RunFiles } from '../../store/run-files'
import type { StoredRun } from '../../store/runs'
import type { inputsOf } from './run-inputs'

/** Walks on from the last fold that was saved, or else from the first fit, and returns the joined forecasts. */
export async function walkRun(
  engine: Engine,
  run: StoredRun,
  inputs: ReturnType<typeof inputsOf>,
  first: { fit: Fit; rise: Float32Array },
  context: TaskContext
): Promise<Float32Array> {
  const files = new RunFiles(context.store, run.id)
  const saved = files.readFit(run.settings.seeds)
  const from = saved?.rise ? { ...saved, rise: saved.rise } : { ...first, fold: 0 }
  if (!from.fold) files.saveFit(from.fit)
  const secondsLeft = stopwatch()

  await walkForward(engine, { ...run, ...inputs }, from, {
    onEpoch(done, folds) {
      const fraction = done / folds
      context.report({
        stage: `Walking forward: step ${done + 2} of ${folds + 1}`,
        fraction,
        secondsLeft: secondsLeft(fraction)
      })
    },
    onFold: ({ fit, ...progress }) => files.saveFit(fit, progress)
  })
  return from.rise
}
