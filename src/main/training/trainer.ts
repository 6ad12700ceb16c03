import { UserError } from '@contract/errors'
import type { Epoch } from '@contract/runs'
import { buildBatch, daysWithin, epochBatches } from '../dataset/batches'
import { sizeOf, type Arrays } from '../numerics/program'
import { Random } from '../numerics/random'
import { adamInputs, momentShapes, startingMoments } from './adam'
import type { Forecaster } from './forecaster'
import type { Problem } from './problem'
import type { StepInputs, Stepper } from './programs'

/** All that a member needs to go on as if it had never stopped. */
export interface Checkpoint {
  position: {
    epoch: number
    step: number
    random: readonly number[]
    best: { epoch: number; loss: number } | null
  }
  /** The parameters and Adam's moments. */
  state: Arrays
  /** The parameters at the best epoch so far. */
  bestWeights: Arrays
}

export function freshCheckpoint(
  { model: { parameters } }: Problem,
  random: Random,
  weights = parameters.startingValues(random)
): Checkpoint {
  return {
    position: { epoch: 0, step: 0, random: random.state, best: null },
    state: { ...weights, ...startingMoments(parameters) },
    bestWeights: weights
  }
}

/** `starts` are the batch's stretches, and `ramp` is how far the graph's prior has come in. */
export function stepInputs(
  { examples, spans: { train }, batching, model: { settings }, fixed }: Problem,
  starts: number[],
  step: number,
  ramp: number,
  random: Random
): Arrays<StepInputs> {
  const daysCharged = settings.priorCharge === 'once' ? train.end - train.start : 1
  return {
    ...buildBatch(examples, batching, starts, train),
    ...adamInputs(step),
    graphNoise: random.uniforms(settings.architecture === 'causal' ? sizeOf(fixed.shapes.free) : 0),
    priorShare: Float32Array.of((ramp * daysWithin(starts, batching, train)) / daysCharged)
  }
}

export interface Observer {
  onStep?(milliseconds: number, epochsDone: number): void
  /** `checkpoint` copies the state out of the engine, so call it only to save it. */
  onEpoch(epoch: Omit<Epoch, 'member'>, checkpoint: () => Promise<Checkpoint>): void | Promise<void>
}

function finite(loss: number, epoch: number): number {
  if (Number.isFinite(loss)) return loss
  throw new UserError('diverged', `The loss became ${loss} in epoch ${epoch}. Lower the learning rates.`)
}

/** Trains one member from a checkpoint until its validation loss stops improving, and returns its best epoch's weights. */
export async function trainMember(
  problem: Problem,
  { stepper, forecaster }: { stepper: Stepper; forecaster: Forecaster },
  start: Checkpoint,
  observer: Observer
): Promise<{ weights: Arrays; epoch: number }> {
  const { spans, batching, model, fixed } = problem
  const { settings, parameters } = model
  const random = Random.restored(start.position.random)
  let { epoch, step, best } = start.position
  let { bestWeights } = start
  stepper.write({ ...fixed.values, ...start.state })

  async function trainEpoch(): Promise<number> {
    const batches = epochBatches(spans.train, batching, random)
    const doneAfter = (index: number) => epoch + (index + 1) / batches.length
    const prepare = (index: number) =>
      stepInputs(problem, batches[index], ++step, Math.min(1, doneAfter(index) / settings.priorRampEpochs), random)
    let dataLoss = 0
    let cases = 0
    let batch = prepare(0)
    for (const index of batches.keys()) {
      const began = performance.now()
      const running = stepper.run(batch)
      // A GPU is at work meanwhile.
      cases += batch.labelled.reduce((count, flag) => count + flag)
      if (index + 1 < batches.length) batch = prepare(index + 1)
      const outputs = await running
      finite(outputs.loss[0], epoch + 1)
      dataLoss += outputs.dataLoss[0]
      observer.onStep?.(performance.now() - began, doneAfter(index))
    }
    return dataLoss / cases
  }

  while (epoch < settings.epochs && epoch - (best?.epoch ?? epoch) < settings.patience) {
    const trainLoss = await trainEpoch()
    const weights = await stepper.read(parameters.names)
    const { loss, accuracy, expectedEdges } = await forecaster.assess(weights, spans.valid)
    finite(loss, ++epoch)
    // While the prior is still ramping in, the graph is not yet the model's: a later epoch always replaces it.
    if (!best || best.epoch < settings.priorRampEpochs || loss < best.loss) {
      best = { epoch, loss }
      bestWeights = weights
    }

    await observer.onEpoch({ epoch, trainLoss, validLoss: loss, validAccuracy: accuracy, expectedEdges }, async () => ({
      position: { epoch, step, random: random.state, best },
      state: { ...weights, ...(await stepper.read(Object.keys(momentShapes(parameters)))) },
      bestWeights
    }))
  }
  return { weights: bestWeights, epoch: best?.epoch ?? 0 }
}
