import { availableParallelism, totalmem } from 'node:os'
import { attempt, range } from 'es-toolkit'
import { median } from 'simple-statistics'
import { toFailure, UserError } from '@contract/errors'
import type { EngineName } from '@contract/runs'
import { outcomesIn } from '../../dataset/question'
import { resultsOf, weighEdges } from '../../discovery/run-results'
import { cpuEngine, cpuEngineWith } from '../../engine/cpu'
import { scoreOutcomes, verdictOn } from '../../evaluation/scores'
import { calibratedEnsemble } from '../../forecasting/calibration'
import { Ensemble, fitOf } from '../../forecasting/ensemble'
import type { TaskContext } from '../../jobs/context'
import { graphPrior } from '../../model/graph-prior'
import { EngineFailure, type Engine } from '../../numerics/program'
import type { Store } from '../../store/database'
import { RunFiles } from '../../store/run-files'
import { markTrained, setEngine, type StoredRun } from '../../store/runs'
import { defineProblem, type Problem } from '../../training/problem'
import { limitToEdit } from '../../training/retraining'
import { requireDataset } from '../data/market-data'
import { priorOf } from '../priors/priors'
import { chooseEngine } from './engine-choice'
import { trainStoredMembers, type Share } from './members'
import { inputsOf } from './run-inputs'
import { requireRun } from './runs'
import { BYTES_PER_PARAMETER, shareOut } from './shares'
import { walkRun } from './walk'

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

/** Returns a function that does resumable work on the engine, and after a failure of that goes on from its checkpoints on the CPU. */
export function withFallback(first: Engine, onFallback: (note: string) => void) {
  let engine = first
  return async <Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> => {
    try {
      return await work(engine)
    } catch (error) {
      if (!(error instanceof EngineFailure) || engine === cpuEngine) throw error
      onFallback(
        `The ${engine.name} engine failed, so training went on from its checkpoint on the CPU. ${error.message}`
      )
      return work((engine = cpuEngine))
    }
  }
}

const weightsOf = (store: Store, { id, settings }: StoredRun) =>
  range(settings.seeds).map((member) => new RunFiles(store, id).readWeights(member))

const cpuFor = ({ count }: Share): Engine => cpuEngineWith(Math.floor(availableParallelism() / count))

/** A helper's part of `train`. */
export function trainShare({ run: name, share }: { run: string; share: Share }, context: TaskContext): Promise<void> {
  const run = requireRun(context.store, name)
  return trainStoredMembers(
    cpuFor(share),
    run,
    problemOf(context.store, run, inputsOf(context.store, run)),
    share,
    context
  )
}

/** Only training runs on the chosen engine. Forecasts and evidence are worked out on the CPU, as they are later on any machine. */
export async function train(input: { run: string; engine?: EngineName }, context: TaskContext): Promise<void> {
  const { store } = context
  const began = performance.now()
  context.report({ stage: 'Preparing the data', fraction: 0 })
  const run = requireRun(store, input.run)
  const inputs = inputsOf(store, run)
  const problem = problemOf(store, run, inputs)
  checkMemory(problem)

  const { engine, notes } = await chooseEngine(input.engine ?? run.engine, problem, context)
  setEngine(store, run.id, engine.name, notes)
  const onEngine = withFallback(engine, (note) => setEngine(store, run.id, cpuEngine.name, [note]))
  const stepTimes: number[] = []
  const onStep = (milliseconds: number) => stepTimes.push(milliseconds)
  await onEngine((chosen) =>
    chosen === cpuEngine
      ? shareOut(run, problem, context, (share, own) =>
          trainStoredMembers(cpuFor(share), run, problem, share, own, onStep)
        )
      : trainStoredMembers(chosen, run, problem, { index: 0, count: 1 }, context, onStep)
  )

  context.report({ stage: 'Forecasting, and weighing the evidence for each edge', fraction: 1 })
  const rise = await conclude().catch((error: unknown) => {
    const { code, message } = toFailure(error)
    throw new UserError(code, `${message} The trained models are kept: resume "${run.name}" to go on from them.`)
  })
  async function conclude(): Promise<Float32Array> {
    await using ensemble = await calibratedEnsemble(cpuEngine, problem, weightsOf(store, run))
    const results = await resultsOf(cpuEngine, problem, ensemble)
    const rise = await onEngine((chosen) =>
      walkRun(chosen, run, inputs, { fit: ensemble.fit, rise: results.rise }, context)
    )
    new RunFiles(store, run.id).saveResults({ ...results, rise })
    return rise
  }

  const band = requireDataset(store, run.dataset, run.dataVersion).benchmark !== null
  const outcomes = outcomesIn(inputs.observations.market, rise, problem.spans.test, band)
  const [, tested] = attempt(() => scoreOutcomes(outcomes, run.split.test))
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

export async function weigh(input: { run: string }, context: TaskContext): Promise<void> {
  const { store } = context
  context.report({ stage: 'Weighing the evidence for each edge', fraction: 0 })
  const run = requireRun(store, input.run)
  const files = new RunFiles(store, run.id)
  const { observations, prior } = inputsOf(store, run)
  const problem = defineProblem(observations, prior, run.split, run.settings)
  await using ensemble = new Ensemble(cpuEngine, problem.model, fitOf(problem, weightsOf(store, run)))
  const edges = await weighEdges(cpuEngine, problem, ensemble)
  files.saveResults({ ...files.readResults(), ...edges })
  context.commit(() => [`The edges of "${run.name}" are weighed again.`])
}
