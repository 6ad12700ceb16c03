import { cpuEngine } from '../../engine/cpu'
import { calibratedEnsemble } from '../../forecasting/calibration'
import type { Fit } from '../../forecasting/ensemble'
import type { Store } from '../../store/database'
import { requireNoLostFit } from '../../store/run-check'
import { RunFiles } from '../../store/run-files'
import type { StoredRun } from '../../store/runs'
import { defineProblem } from '../../training/problem'
import { inputsOf } from './run-inputs'

/** A run of format 1 came with no file of its fit, and has all that is needed to work it out. */
export async function fitOfRun(store: Store, run: StoredRun): Promise<Fit> {
  const files = new RunFiles(store, run.id)
  const saved = files.readFit(run.settings.seeds)
  if (saved) return saved.fit
  requireNoLostFit(store, run.id)
  const { observations, prior } = inputsOf(store, run)
  const members = Array.from({ length: run.settings.seeds }, (_, member) => files.readWeights(member))
  await using ensemble = await calibratedEnsemble(
    cpuEngine,
    defineProblem(observations, prior, run.split, run.settings),
    members
  )
  // Its stored forecasts were not calibrated, and later ones have to agree with them.
  files.saveFit({ ...ensemble.fit, slope: 1 })
  return { ...ensemble.fit, slope: 1 }
}
