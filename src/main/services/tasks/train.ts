import { totalmem } from 'node:os'
import { attempt } from 'es-toolkit'
import { median } from 'simple-statistics'
import { UserError } from '@contract/errors'
import { resultsOf } from '../../discovery/run-results'
import { cpuEngine } from '../../engine/cpu'
import { scoreForecasts, verdictOn } from '../../evaluation/scores'
import { calibratedEnsemble } from '../../forecasting/calibration'
import { outsideBand } from '../../market/benchmarks'
import { Random } from '../../market/random'
import { graphPrior } from '../../model/graph-prior'
import type { Store } from '../../store/database'
import { RunFiles } from '../../store/run-files'
import { finishMember, listMembers, markTrained, saveEpoch, type StoredRun } from '../../store/runs'
import { createForecaster } from '../../training/forecaster'
import { problemFor } from '../../training/members'
import { defineProblem, type Problem } from '../../training/problem'
import { stepProgram } from '../../training/programs'
import { limitToEdit } from '../../training/retraining'
import { freshCheckpoint, trainMember, type Observer } from '../../training/trainer'
import { requireDataset } from '../market-data'
import { priorOf } from '../priors'
import { inputsOf } from '../run-inputs'
import { requireRun } from '../runs'
import type { TaskContext } from './context'
import { walkForward } from './walk'

/** The weights, their gradients and Adam's moments, old and new, and the engine's working copies. */
const BYTES_PER_PARAMETER = 80
const MIN_CHECKPOINT_GAP_MS = 1000

function checkMemory({ model }: Problem): void {
  const [needed, present] = [model.parameters.count * BYTES_PER_PARAMETER, totalmem()].map((bytes) => bytes / 2 ** 30)
  if (needed < present) return
  const sizes = `about ${needed.toFixed(1)} GB of memory and this computer has ${present.toFixed(1)}`
  throw new UserError('too-large', `This model needs ${sizes}. Use the default preset or fewer stocks.`)
}

function problemOf(store: Store, run: StoredRun, { observations, prior }: ReturnType<typeof inputsOf>): Problem {
  const problem = defineProblem(observations, prior, run.split, run.settings)
  if (run.parent === null) return problem
  const tickers = observations.market.stocks.map(({ ticker }) => ticker)
  return limitToEdit(
    problem,
    graphPrior(priorOf(store, requireRun(store, run.parent)), run.split.train.to, tickers, run.settings)
  )
}

/** Saves often enough to lose little, and seldom enough that saving takes a twentieth of the time at most. */
function checkpointPacer(): (save: () => Promise<void>) => Promise<void> {
  let due = performance.now() + MIN_CHECKPOINT_GAP_MS
  return async (save) => {
    const began = performance.now()
    if (began < due) return
    await save()
    due = performance.now() + Math.max(MIN_CHECKPOINT_GAP_MS, 20 * (performance.now() - began))
  }
}

/** Trains the run's unfinished members, each from its checkpoint if it has one. */
export async function train(input: { run: string }, context: TaskContext): Promise<void> {
  const { store } = context
  const began = performance.now()
  context.report({ stage: 'Preparing the data', fraction: 0 })
  const run = requireRun(store, input.run)
  const inputs = inputsOf(store, run)
  const problem = problemOf(store, run, inputs)
  checkMemory(problem)

  const files = new RunFiles(store, run.id)
  const members = listMembers(store, run.id)
  const tools = {
    stepper: await cpuEngine.compile(stepProgram(problem)),
    forecaster: await createForecaster(cpuEngine, problem)
  }
  const stepTimes: number[] = []
  const whenDue = checkpointPacer()

  for (const { member, plan } of members.filter(({ bestEpoch }) => bestEpoch === null)) {
    const inherited = () => (run.parentId === null ? undefined : new RunFiles(store, run.parentId).readWeights(member))
    const start = files.readCheckpoint(member) ?? freshCheckpoint(problem, Random.seeded(run.seed, member), inherited())
    const fixedEpochs = plan.role === 'decoy' ? (members[plan.twin].bestEpoch ?? undefined) : undefined
    const memberBegan = performance.now()
    const observer: Observer = {
      onStep(milliseconds, epochsDone) {
        stepTimes.push(milliseconds)
        const { epochs } = run.settings
        const epochsLeft = (members.length - member) * epochs - epochsDone
        context.report({
          stage: `Training ${plan.role === 'decoy' ? 'a decoy, ' : ''}model ${member + 1} of ${members.length}, epoch ${Math.ceil(epochsDone)}`,
          fraction: 1 - epochsLeft / (members.length * epochs),
          secondsLeft: (epochsLeft * (performance.now() - memberBegan)) / 1000 / (epochsDone - start.position.epoch)
        })
      },
      async onEpoch(epoch, checkpoint) {
        if (plan.role === 'seed') saveEpoch(store, run.id, { member, ...epoch })
        await whenDue(async () => files.saveCheckpoint(member, await checkpoint()))
      }
    }
    const best = await trainMember(problemFor(plan, problem), tools, start, observer, fixedEpochs)
    files.saveWeights(member, best.weights)
    finishMember(store, run.id, member, best.epoch)
    members[member].bestEpoch = best.epoch
    files.removeCheckpoint(member)
  }
  await Promise.all([tools.stepper.dispose(), tools.forecaster.dispose()])

  context.report({ stage: 'Forecasting, and weighing the evidence for each edge', fraction: 1 })
  const trained = members.map(({ member, plan }) => ({ plan, weights: () => files.readWeights(member) }))
  const seeds = trained.filter(({ plan }) => plan.role === 'seed').map(({ weights }) => weights())
  await using ensemble = await calibratedEnsemble(cpuEngine, problem, seeds)
  const results = await resultsOf(cpuEngine, problem, ensemble, trained)
  const rise = await walkForward(run, inputs, { fit: ensemble.fit, rise: results.rise }, files, context)
  files.saveResults({ ...results, rise })
  const band = requireDataset(store, run.dataset, run.dataVersion).benchmark ? outsideBand : undefined
  const [, tested] = attempt(() => scoreForecasts(inputs.observations.market, rise, run.split.test, band))
  context.commit(() => {
    markTrained(
      store,
      run.id,
      stepTimes.length ? median(stepTimes) : null,
      (performance.now() - began) / 1000,
      tested && verdictOn(tested)
    )
    return []
  })
}
