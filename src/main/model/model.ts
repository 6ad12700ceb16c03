import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Sizes } from '../dataset/batches'
import type { Tensors } from '../numerics/program'
import { baseline } from './baselines'
import { causalModel, type Prediction } from './causal-model'
import { graphPosterior, type Posterior } from './graph-posterior'
import { crossEntropy, likelihood } from './likelihood'
import { Parameters } from './parameters'

/** Each part is a function of the parameters' values, which an engine holds. */
export interface Model {
  settings: Settings
  sizes: Sizes
  parameters: Parameters
  posterior(values: Tensors): Posterior
  /** `edges` is G·Ĝ. */
  predict(values: Tensors, batch: Tensors, edges: tf.Tensor): Prediction
  misfit(values: Tensors, batch: Tensors, prediction: Prediction): tf.Tensor
}

function noGraph(): Posterior {
  const zero = tf.scalar(0)
  return { probability: zero, weights: zero, sample: () => zero, penalty: () => zero }
}

export function createModel(settings: Settings, sizes: Sizes): Model {
  const { architecture } = settings
  const parameters = new Parameters()
  if (architecture === 'causal') {
    const posterior = graphPosterior(parameters, settings, sizes.stocks)
    const predict = causalModel(parameters, settings, sizes)
    return { settings, sizes, parameters, posterior, predict, misfit: likelihood(parameters, settings, sizes.stocks) }
  }
  const misfit: Model['misfit'] = (_, { rises, labelled }, { logit }) =>
    tf.sum(tf.mul(crossEntropy(logit, rises), labelled))
  return {
    settings,
    sizes,
    parameters,
    posterior: noGraph,
    predict: baseline(architecture, parameters, settings, sizes),
    misfit
  }
}
