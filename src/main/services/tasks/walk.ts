import { cpuEngine } from '../../engine/cpu'
import { calibratedEnsemble } from '../../forecasting/calibration'
import type { Fit } from '../../forecasting/ensemble'
import { Random } from '../../market/random'
import type { RunFiles } from '../../store/run-files'
import type { StoredRun } from '../../store/runs'
import { defineProblem } from '../../training/problem'
import { trainSeeds } from '../../training/seeds'
import { laterFolds, WARM_START } from '../../training/walk-forward'
import type { inputsOf } from '../run-inputs'
import type { TaskContext } from './context'
import { stopwatch } from './pace'

/** Retrains at each step of the test period, and writes each new model's forecasts over `first.rise` from its step on. */
export async function walkForward(
  run: StoredRun,
  { observations, prior }: ReturnType<typeof inputsOf>,
  first: { fit: Fit; rise: Float32Array },
  files: RunFiles,
  context: TaskContext
): Promise<Float32Array> {
  const folds = run.walk ? laterFolds(observations.market.days, run.split, run.walk) : []
  const saved = files.readFit(run.settings.seeds)
  let { fit, fold, rise } = saved?.rise ? { ...saved, rise: saved.rise } : { ...first, fold: 0 }
  if (!fold) files.saveFit(fit)
  const secondsLeft = stopwatch()

  for (const split of folds.slice(fold)) {
    const fraction = fold / folds.length
    context.report({
      stage: `Walking forward: step ${fold + 2} of ${folds.length + 1}`,
      fraction,
      secondsLeft: secondsLeft(fraction)
    })
    const problem = defineProblem(observations, prior, split, { ...run.settings, ...WARM_START })
    const starts = fit.members.map((weights, member) => ({
      weights,
      random: Random.seeded(run.seed, 1000 * (fold + 1) + member)
    }))
    const trained = await trainSeeds(cpuEngine, problem, starts)
    await using ensemble = await calibratedEnsemble(
      cpuEngine,
      problem,
      trained.map(({ weights }) => weights)
    )
    const { stocks, days } = problem.examples
    const span = { start: problem.spans.test.start, end: ++fold === folds.length ? days + 1 : problem.spans.test.end }
    rise = rise.slice()
    rise.set(await ensemble.forecast(problem, span), span.start * stocks)
    files.saveFit((fit = ensemble.fit), { fold, rise })
  }
  return rise
}
