import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Tensors } from '../training/program'
import { detach, mlp, widthsOf, type Layer } from './layers'
import type { Parameters } from './parameters'

export interface Sizes {
  stocks: number
  priceWidth: number
  /** 0 for a model without news. */
  newsWidth: number
}

/** Each is [target, day]. */
export interface Prediction {
  /** Of a rise. */
  logit: tf.Tensor
  /** The expected return, in the stock's standard deviations; only where `returnWeight` asks for it. */
  move?: tf.Tensor
}

/**
 * Lines each day up with the days before it. `encoded` is [stock, stretch, day, feature], where a stretch begins `lags`
 * days before its first target day. Returns [lag, stock, day × feature].
 */
function lagged(encoded: tf.Tensor, lags: number): tf.Tensor {
  const [stocks, , history] = encoded.shape as number[]
  const shifted = Array.from({ length: lags }, (_, lag) =>
    tf.slice(encoded, [0, 0, lags - 1 - lag, 0], [-1, -1, history - lags + 1, -1])
  )
  return tf.reshape(tf.concat(shifted), [lags, stocks, -1])
}

/** The sum in eq. 10. `edges` is [lag, source, target]. Returns [target, day × feature]. */
function gatherParents(edges: tf.Tensor, history: tf.Tensor): tf.Tensor {
  const [lags, stocks] = edges.shape as number[]
  return tf.matMul(tf.reshape(edges, [lags * stocks, stocks]), tf.reshape(history, [lags * stocks, -1]), true)
}

/** Sections 4.2 and 4.4: the encoders and the functional causal model. */
export function causalModel(parameters: Parameters, settings: Settings, { stocks, priceWidth, newsWidth }: Sizes) {
  const { lags, hidden, encoding, networkRate: rate } = settings

  /** The embedding layer, then ℓ or ψ, over the last axis. */
  function encoder(name: string, width: number, embedding: number): Layer {
    const embed = mlp(parameters, `${name}.embedding`, [width, embedding], { rate })
    const network = mlp(parameters, name, widthsOf(embedding, hidden, encoding, settings.encoderLayers), { rate })
    return (values, x) =>
      tf.reshape(network(values, embed(values, tf.reshape(x, [-1, width]))), x.shape.with(-1, encoding))
  }

  function priceEncoder(): Layer {
    const encode = encoder('prices', priceWidth, settings.priceEmbedding)
    if (!settings.sourceGates) return encode
    const gates = parameters.declare('prices.gates', { shape: [stocks, 1, 1, encoding], start: 1, rate })
    return (values, prices) => {
      // Moments of a fixed sample of training days. A batch's own would let later days reach a forecast.
      const { mean, variance } = tf.moments(encode(values, values.referencePrices), 0)
      const scale = tf.div(gates(values), tf.sqrt(tf.add(variance, 1e-6)))
      return tf.mul(tf.sub(encode(values, prices), mean), scale)
    }
  }

  /** Returns [target, day × feature]. */
  function newsBranch() {
    const encode = encoder('news', newsWidth, settings.newsEmbedding)
    const ownWeights = settings.ownNews && parameters.declare('news.own', { shape: [1, lags], start: 1 / lags, rate })
    return (values: Tensors, batch: Tensors, edges: tf.Tensor): tf.Tensor => {
      const history = lagged(tf.mul(encode(values, batch.news), batch.hasNews), lags)
      // Appendix B: news travels along the graph but does not shape it.
      const fromParents = gatherParents(detach(edges), history)
      if (!ownWeights) return fromParents
      const own = tf.matMul(ownWeights(values), tf.reshape(history, [lags, -1]))
      return tf.add(fromParents, tf.reshape(own, fromParents.shape))
    }
  }

  /** ζ: [target, day, feature] to [target, day, output]. */
  function head(width: number, outputs: number): Layer {
    const widths = widthsOf(width, hidden, outputs, settings.headLayers)
    if (!settings.sharedHead) return mlp(parameters, 'head', widths, { rate, copies: stocks })
    const curved = mlp(parameters, 'head', widths, { rate, silentStart: true })
    const straight = mlp(parameters, 'head.linear', [width, outputs], { rate })
    return (values, state) => {
      const cases = tf.reshape(state, [-1, width])
      return tf.reshape(tf.add(curved(values, cases), straight(values, cases)), [stocks, -1, outputs])
    }
  }

  const encodePrices = priceEncoder()
  const gatherNews = newsWidth ? newsBranch() : undefined
  const zeta = head(gatherNews ? 2 * encoding : encoding, settings.returnWeight ? 2 : 1)

  /** Eq. 10, before its sigmoid. `edges` is G·Ĝ. */
  return (values: Tensors, batch: Tensors, edges: tf.Tensor): Prediction => {
    const prices = lagged(tf.mul(encodePrices(values, batch.prices), batch.hasPrices), lags)
    const sums = [gatherParents(edges, prices), ...(gatherNews ? [gatherNews(values, batch, edges)] : [])]
    const state = tf.concat(
      sums.map((sum) => tf.reshape(sum, [stocks, -1, encoding])),
      2
    )
    const outputs = zeta(values, state)
    const output = (index: number) => tf.reshape(tf.slice(outputs, [0, 0, index], [-1, -1, 1]), [stocks, -1])
    return { logit: output(0), move: settings.returnWeight ? output(1) : undefined }
  }
}
