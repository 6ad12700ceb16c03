import { range } from 'es-toolkit'
import { UserError } from '@contract/errors'
import { cpuEngine } from '../../engine/cpu'
import { calibratedEnsemble } from '../../forecasting/calibration'
import type { Fit } from '../../forecasting/ensemble'
import type { TaskContext } from '../../jobs/context'
import type { Store } from '../../store/database'
import { lostFileOf } from '../../store/run-check'
import { RunFiles } from '../../store/run-files'
import { awaitsFit, markFitted, type StoredRun } from '../../store/runs'
import { defineProblem } from '../../training/problem'
import { inputsOf } from './run-inputs'
import { requireRun } from './runs'

export function fitOfRun(store: Store, run: StoredRun): Fit {
  const files = new RunFiles(store, run.id)
  const saved = files.readFit(run.settings.seeds)
  if (saved) return saved.fit
  if (!awaitsFit(store, run.id)) throw files.damage('fit')
  const lost = lostFileOf(store, run.id)
  if (lost) throw files.damage(lost)
  const remedy = 'That is tried at each start: free some space if the disk is full, and start again.'
  throw new UserError('not-converted', `The run "${run.name}" has not been brought up to date yet. ${remedy}`)
}

async function workOutFit(store: Store, run: StoredRun): Promise<Fit> {
  const { observations, prior } = inputsOf(store, run)
  const members = range(run.settings.seeds).map((member) => new RunFiles(store, run.id).readWeights(member))
  await using ensemble = await calibratedEnsemble(
    cpuEngine,
    defineProblem(observations, prior, run.split, run.settings),
    members
  )
  // Its stored forecasts were not calibrated, and later ones have to agree with them.
  return { ...ensemble.fit, slope: 1 }
}

/** A run of the first formats came with no file of its fit, unless an earlier version has since made one. */
export async function convertRun(input: { run: string }, context: TaskContext): Promise<void> {
  const { store } = context
  const run = requireRun(store, input.run)
  const files = new RunFiles(store, run.id)
  const fit = files.faultOf('fit') ? await workOutFit(store, run) : undefined
  context.commit(() => {
    // Another process may have converted or deleted it meanwhile.
    if (fit && awaitsFit(store, run.id)) files.saveFit(fit)
    markFitted(store, run.id)
    return []
  })
}
