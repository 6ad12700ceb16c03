import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Inputs, Sizes } from '../dataset/batches'
import { detach, lagged, mlp, widthsOf, type Layer } from './layers'
import type { Parameters, Weights } from './parameters'
import type { Constants } from './tensors'

/** What paper.ts and default.ts share. Starting values are drawn in the order that parts are made, so a seed depends on it. */

/**
 * Eq. 10's sum: h[i, T] = Σ_l Σ_j edges[l, j, i] · history[l, j, T].
 * From [lag, source, target] and [lag, source, day, feature] to [target, day, feature].
 */
export function gatherParents(edges: tf.Tensor, history: tf.Tensor): tf.Tensor {
  const [lags, sources, days, width] = history.shape as number[]
  const weights = tf.reshape(edges, [lags * sources, -1]) // [lag × source, target]
  const inputs = tf.reshape(history, [lags * sources, days * width]) // [lag × source, day × feature]
  return tf.reshape(tf.matMul(weights, inputs, true), [-1, days, width])
}

/** Section 4.2's embedding layer, then ℓ or ψ: from [..., width] to [..., encoding]. */
function encoder(parameters: Parameters, settings: Settings, name: string, width: number, embedding: number): Layer {
  const { hidden, encoding, encoderLayers, networkRate: rate } = settings
  const embed = mlp(parameters, `${name}.embedding`, [width, embedding], { rate })
  const network = mlp(parameters, name, widthsOf(embedding, hidden, encoding, encoderLayers), { rate })
  return (values, x) =>
    tf.reshape(network(values, embed(values, tf.reshape(x, [-1, width]))), x.shape.with(-1, encoding))
}

/** ℓ(P). */
export const priceEncoder = (parameters: Parameters, settings: Settings, { priceWidth }: Sizes): Layer =>
  encoder(parameters, settings, 'prices', priceWidth, settings.priceEmbedding)

type NewsPath = (values: Weights, inputs: Inputs, edges: tf.Tensor) => tf.Tensor | undefined

/**
 * The news half of eq. 10's sum, as [target, day, encoding], or nothing for a model without news:
 *
 *     news[i, T] = Σ_l Σ_j G[l, j, i] · Ĝ[l, j, i] · ψ(C[j, T − l]) + Σ_l a[l] · ψ(C[i, T − l])
 *
 * The second sum is there only with `ownNews`.
 */
export function newsPath(parameters: Parameters, settings: Settings, { newsWidth }: Sizes): NewsPath {
  if (!newsWidth) return () => undefined
  const { lags, edgeRate: rate } = settings
  const psi = encoder(parameters, settings, 'news', newsWidth, settings.newsEmbedding)
  const ownWeights = settings.ownNews && parameters.declare('news.own', { shape: [1, lags], start: 1 / lags, rate })
  return (values, { news, hasNews }, edges) => {
    if (!news || !hasNews) throw new Error('A model with news was given none')
    const history = lagged(tf.mul(psi(values, news), hasNews), lags) // [lag, source, day, encoding]
    // Appendix B: news travels along the graph but does not shape it.
    const fromParents = gatherParents(detach(edges), history) // [target, day, encoding]
    if (!ownWeights) return fromParents
    const own = tf.matMul(ownWeights(values), tf.reshape(history, [lags, -1])) // [1, target × day × encoding]
    return tf.add(fromParents, tf.reshape(own, fromParents.shape))
  }
}

type OwnPricePath = (values: Weights & Constants, inputs: Inputs) => tf.Tensor | 0

/** own[i, T] = Σ_l ownAllowed[l, i] · b[l] · P[i, T − l], as [target, day]. All stocks share b. Zero without `ownPrices`. */
export function ownPricePath(parameters: Parameters, settings: Settings, { priceWidth }: Sizes): OwnPricePath {
  if (!settings.ownPrices) return () => 0
  const { lags, networkRate: rate, weightPrecision: precision } = settings
  const slopes = parameters.declare('prices.own', { shape: [lags, 1, 1, priceWidth], start: 0, rate, precision })
  return (values, { prices, hasPrices }) => {
    const history = lagged(tf.mul(prices, hasPrices), lags) // [lag, stock, day, feature]
    return tf.sum(tf.mul(history, tf.mul(slopes(values), values.ownAllowed)), [0, 3])
  }
}

/** ζ, from [target, day, width] to [target, day]: a network for each stock, or with `sharedHead` ζ(h) = MLP(h) + w · h + b for all. */
export function head(parameters: Parameters, settings: Settings, { stocks }: Sizes, width: number): Layer {
  const rate = settings.networkRate
  const widths = widthsOf(width, settings.hidden, 1, settings.headLayers)
  if (!settings.sharedHead) {
    const networks = mlp(parameters, 'head', widths, { rate, copies: stocks })
    return (values, parents) => tf.reshape(networks(values, parents), [stocks, -1])
  }
  const network = mlp(parameters, 'head', widths, { rate, zeroStart: true })
  const linear = mlp(parameters, 'head.linear', [width, 1], { rate, zeroStart: true })
  return (values, parents) => {
    const cases = tf.reshape(parents, [-1, width]) // [target × day, width]
    return tf.reshape(tf.add(network(values, cases), linear(values, cases)), [stocks, -1])
  }
}
