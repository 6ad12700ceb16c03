import * as tf from '@tensorflow/tfjs-core'
import { mapValues, zipObject } from 'es-toolkit'
import { batchShapes, type Batch, type Batching } from '../dataset/batches'
import type { Weights } from '../model/parameters'
import { edgeShape, type Fixed } from '../model/tensors'
import type { Executable, Program } from '../numerics/program'
import { ADAM_INPUTS, adamStep, momentShapes, type AdamInputs } from './adam'
import type { Problem } from './problem'

type State = Weights & Fixed
type Losses = { loss: tf.Tensor; dataLoss: tf.Tensor }

type GradientInputs = Batch & {
  /** [lag, source, target]: uniform in (0, 1), from which the step's graph is drawn. */
  graphNoise: tf.Tensor
  /** How many times the batch is charged the priors and the entropy. */
  priorShare: tf.Tensor
}

export type StepInputs = GradientInputs & AdamInputs
export type Stepper = Executable<StepInputs, Losses>

/**
 * Eq. 14 on one batch and one sampled graph, with its gradient under each parameter's name:
 *
 *     loss = (dataLoss + priorShare · (−E[log p(G)] − H(q) − log p(weights))) / cases
 */
export function gradientProgram({ model, batching, fixed }: Problem): Program<GradientInputs, State, Weights & Losses> {
  const { sizes, parameters } = model
  const { names } = parameters
  const cases = sizes.stocks * batching.stretches * batching.stretchDays
  return {
    inputs: { ...batchShapes(sizes, batching), graphNoise: edgeShape(model), priorShare: [] },
    state: { ...parameters.shapes, ...fixed.shapes },
    run(batch, values) {
      let dataLoss!: tf.Tensor
      const { value: loss, grads } = tf.valueAndGrads(() => {
        const graph = model.posterior(values)
        const losses = model.loss(values, batch, tf.mul(graph.sample(batch.graphNoise), graph.edgeWeights))
        dataLoss = tf.keep(losses.dataLoss)
        const penalty = tf.add(graph.penalty(), parameters.penalty(values))
        return tf.div(tf.add(tf.add(dataLoss, losses.adversarialLoss ?? 0), tf.mul(penalty, batch.priorShare)), cases)
      })(names.map((name) => values[name]))
      return { outputs: { ...zipObject(names, grads), dataLoss, loss } }
    }
  }
}

/** Where the problem names the targets that may move, all other gradients are zero. */
function movableOnly({ model, movableTargets }: Problem, gradients: Weights): Weights {
  if (!movableTargets) return gradients
  return mapValues(model.parameters.all, ({ perEdge }, name) =>
    perEdge ? tf.mul(gradients[name], movableTargets) : tf.zerosLike(gradients[name])
  )
}

/** One whole optimiser step. */
export function stepProgram(problem: Problem): Program<StepInputs, State, Losses> {
  const { parameters } = problem.model
  const gradient = gradientProgram(problem)
  return {
    inputs: { ...gradient.inputs, ...ADAM_INPUTS },
    state: { ...gradient.state, ...momentShapes(parameters) },
    run(inputs, state) {
      const { loss, dataLoss, ...gradients } = gradient.run(inputs, state).outputs
      return {
        outputs: { loss, dataLoss },
        state: adamStep(parameters, state, movableOnly(problem, gradients), inputs)
      }
    }
  }
}

/** Forecasts use the mean graph, each edge at its probability, so they involve no chance. */
export function forecastProgram(
  { model, fixed }: Problem,
  batching: Batching
): Program<Batch, State, Record<'rise' | 'dataLoss' | 'expectedEdges', tf.Tensor>> {
  return {
    inputs: batchShapes(model.sizes, batching),
    state: { ...model.parameters.shapes, ...fixed.shapes },
    run(batch, values) {
      const { probability, edgeWeights } = model.posterior(values)
      const { logit, dataLoss } = model.loss(values, batch, tf.mul(probability, edgeWeights))
      return { outputs: { rise: tf.sigmoid(logit), dataLoss, expectedEdges: tf.sum(probability) } }
    }
  }
}
