import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Batch, Inputs, Sizes } from '../dataset/batches'
import { lagged } from './layers'
import { directionLikelihood, sumLabelled } from './likelihood'
import type { Parameters, Weights } from './parameters'
import { gatherParents, head, newsPath, ownPricePath, priceEncoder } from './parts'
import type { Constants, Loss, Network, Prediction } from './tensors'

/** The paper's functional causal model: sections 4.2 and 4.4. */
export function paperNetwork(parameters: Parameters, settings: Settings, sizes: Sizes): Network {
  const ell = priceEncoder(parameters, settings, sizes)
  const ownPrices = ownPricePath(parameters, settings, sizes)
  const gatherNews = newsPath(parameters, settings, sizes)
  const zeta = head(parameters, settings, sizes, settings.encoding * (sizes.newsWidth ? 2 : 1))
  const directionLoss = directionLikelihood(parameters, settings, sizes)

  /**
   * Equation 10, before its sigmoid:
   *
   *     logit[i, T] = ζ_i( Σ_l Σ_j G[l, j, i] · Ĝ[l, j, i] · [ℓ(P[j, T − l]), ψ(C[j, T − l])] )
   *
   * `ownPrices` is not in the paper, and adds zero under its preset.
   */
  function predict(values: Weights & Constants, inputs: Inputs, edges: tf.Tensor): Prediction {
    const encoded = tf.mul(ell(values, inputs.prices), inputs.hasPrices) // [source, stretch, day of history, encoding]
    const history = lagged(encoded, settings.lags) // [lag, source, day, encoding]
    const fromPrices = gatherParents(edges, history) // [target, day, encoding]
    const fromNews = gatherNews(values, inputs, edges) // [target, day, encoding]
    const parents = fromNews ? tf.concat([fromPrices, fromNews], 2) : fromPrices // [target, day, 1 or 2 × encoding]
    const logit = tf.add(zeta(values, parents), ownPrices(values, inputs)) // [target, day]
    return { logit }
  }

  /** The data's share of eq. 14: Σ_T Σ_i −log p(z[i, T]) + λ · BCE[i, T]. */
  function loss(values: Weights & Constants, batch: Batch, edges: tf.Tensor): Loss {
    const { logit } = predict(values, batch, edges)
    return { logit, dataLoss: sumLabelled(directionLoss(values, batch, logit), batch) }
  }

  return { predict, loss }
}
