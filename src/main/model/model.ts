import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Sizes } from '../dataset/batches'
import { baselineNetwork } from './baselines'
import { defaultNetwork } from './default'
import { graphPosterior, type Posterior } from './graph-posterior'
import { paperNetwork } from './paper'
import { Parameters, type Weights } from './parameters'
import type { Dimensions, EdgePrior, Network } from './tensors'

/** Each part is a function of the parameters' values, which an engine holds. */
export interface Model extends Dimensions, Network {
  parameters: Parameters
  posterior(values: Weights & EdgePrior): Posterior
}

function noGraph(): Posterior {
  const zero = tf.scalar(0)
  return { probability: zero, edgeWeights: zero, sample: () => zero, penalty: () => zero }
}

export function createModel(settings: Settings, sizes: Sizes): Model {
  const { architecture } = settings
  const parameters = new Parameters()
  const shared = { settings, sizes, parameters }
  if (architecture !== 'causal')
    return { ...shared, posterior: noGraph, ...baselineNetwork(architecture, parameters, settings, sizes) }
  const posterior = graphPosterior(parameters, settings, sizes)
  const network = settings.fitReturns ? defaultNetwork : paperNetwork
  return { ...shared, posterior, ...network(parameters, settings, sizes) }
}
