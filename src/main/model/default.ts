import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Batch, Inputs, Sizes } from '../dataset/batches'
import { lagged } from './layers'
import { directionLikelihood, returnLikelihood, sumLabelled } from './likelihood'
import type { Parameters, Weights } from './parameters'
import { gatherParents, head, newsPath, ownPricePath, priceEncoder } from './parts'
import { sourceSignal } from './source-signal'
import type { Constants, Fixed, Loss, Network } from './tensors'

/** The slope of logit(Φ(x)) at zero. */
const NORMAL_LOG_ODDS = 1.6

/** The model of the `default` preset, which fits returns. docs/model.md gives the reason for each departure from the paper. */
export function defaultNetwork(parameters: Parameters, settings: Settings, sizes: Sizes): Network {
  const ell = priceEncoder(parameters, settings, sizes)
  const signalOf = sourceSignal(parameters, settings, sizes, ell)
  const ownPrices = ownPricePath(parameters, settings, sizes)
  const gatherNews = newsPath(parameters, settings, sizes)
  const zeta = head(parameters, settings, sizes, 1)
  const directionLoss = directionLikelihood(parameters, settings, sizes)
  const returnLoss = returnLikelihood(parameters, settings, sizes)

  /**
   * Equation 10 with one number from each source, so that its sum is the expected return μ, in standard deviations:
   *
   *     μ[i, T]     = Σ_l Σ_j G[l, j, i] · Ĝ[l, j, i] · s[j, T − l] + mean(news[i, T])
   *     logit[i, T] = 1.6 · μ[i, T] + ζ(μ[i, T]) + own[i, T]
   *
   * ζ starts at zero, so the direction is read off μ as if the noise were normal until ζ learns better.
   */
  function predict(values: Weights & Constants, inputs: Inputs, edges: tf.Tensor) {
    const signal = tf.mul(signalOf(values, inputs.prices), inputs.hasPrices) // [source, stretch, day of history, 1]
    const history = lagged(signal, settings.lags) // [lag, source, day, 1]
    const fromPrices = tf.squeeze(gatherParents(edges, history), [2]) // [target, day]
    const fromNews = gatherNews(values, inputs, edges) // [target, day, encoding]
    const expectedReturn = fromNews ? tf.add(fromPrices, tf.mean(fromNews, 2)) : fromPrices // [target, day]
    const ifNormal = tf.mul(expectedReturn, NORMAL_LOG_ODDS) // [target, day]
    const correction = zeta(values, tf.expandDims(expectedReturn, 2)) // [target, day]
    const logit = tf.add(ifNormal, tf.add(correction, ownPrices(values, inputs))) // [target, day]
    return { logit, expectedReturn }
  }

  /** The paper's loss on the direction, plus −log p(return | μ), summed over the labelled cases. */
  function loss(values: Weights & Fixed, batch: Batch, edges: tf.Tensor): Loss {
    const { logit, expectedReturn } = predict(values, batch, edges)
    const perCase = tf.add(directionLoss(values, batch, logit), returnLoss(values, batch, expectedReturn)) // [target, day]
    return { logit, dataLoss: sumLabelled(perCase, batch) }
  }

  return { predict, loss }
}
