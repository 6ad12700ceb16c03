import * as tf from '@tensorflow/tfjs-core'
import { inputShapes, type Batching, type Inputs } from '../dataset/batches'
import type { Model } from '../model/model'
import type { Weights } from '../model/parameters'
import { constantShapes, edgePriorShapes, edgeShape, type Constants, type EdgePrior } from '../model/tensors'
import type { NoState, Program, Shapes } from '../numerics/program'

/** One trained seed, with the graph G·Ĝ that it forecasts on. */
export type Member = Weights & Constants & { edges: tf.Tensor }

/** Each is [lag, source, target]: σ, Ĝ and their product. */
export type MeanGraph = Record<'probability' | 'edgeWeights' | 'edges', tf.Tensor>

export const memberShapes = (model: Model): Shapes<Member> => ({
  ...model.parameters.shapes,
  ...constantShapes(model),
  edges: edgeShape(model)
})

export const graphProgram = (model: Model): Program<Weights & EdgePrior, NoState, MeanGraph> => ({
  inputs: { ...model.parameters.shapes, ...edgePriorShapes(model) },
  state: {},
  run(values) {
    const { probability, edgeWeights } = model.posterior(values)
    return { outputs: { probability, edgeWeights, edges: tf.mul(probability, edgeWeights) } }
  }
})

/** `logit` is [stock, day]. */
export const logitProgram = (
  model: Model,
  batching: Batching
): Program<Member & Inputs, NoState, { logit: tf.Tensor }> => ({
  inputs: { ...memberShapes(model), ...inputShapes(model.sizes, batching) },
  state: {},
  run: (values) => ({ outputs: { logit: model.predict(values, values, values.edges).logit } })
})
