import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Sizes } from '../dataset/batches'
import type { Tensors } from '../numerics/program'
import { detach, lagged, mlp, widthsOf, type Layer } from './layers'
import type { Parameters } from './parameters'
import { sourceSignal } from './source-signal'

/** The slope of logit(Φ(x)) at zero. */
const NORMAL_LOG_ODDS = 1.6

export interface Prediction {
  /** [target, day]: the log odds of a rise. */
  logit: tf.Tensor
  /** Added to the misfit in training only. */
  trainingLoss?: tf.Tensor
  /** Only where `fitReturns` is set. */
  returns?: {
    /** [source, stretch, day of history, 1]: see `sourceSignal`. */
    signal: tf.Tensor
    /** [target, day]: the expected return in the stock's standard deviations, from prices alone and with news. */
    fromPrices: tf.Tensor
    expected: tf.Tensor
  }
}

/** The sum in eq. 10. `edges` is [lag, source, target], `history` from `lagged`. Returns [target, day × feature]. */
function gatherParents(edges: tf.Tensor, history: tf.Tensor): tf.Tensor {
  const [lags, stocks] = edges.shape as number[]
  return tf.matMul(tf.reshape(edges, [lags * stocks, stocks]), tf.reshape(history, [lags * stocks, -1]), true)
}

/** Sections 4.2 and 4.4: the encoders and the functional causal model. */
export function causalModel(parameters: Parameters, settings: Settings, { stocks, priceWidth, newsWidth }: Sizes) {
  const { lags, hidden, encoding, fitReturns, networkRate: rate } = settings

  /** The embedding layer, then ℓ or ψ, over the last axis. */
  function encoder(name: string, width: number, embedding: number): Layer {
    const embed = mlp(parameters, `${name}.embedding`, [width, embedding], { rate })
    const network = mlp(parameters, name, widthsOf(embedding, hidden, encoding, settings.encoderLayers), { rate })
    return (values, x) =>
      tf.reshape(network(values, embed(values, tf.reshape(x, [-1, width]))), x.shape.with(-1, encoding))
  }

  /** Returns [target, day × feature]. */
  function newsBranch() {
    const encode = encoder('news', newsWidth, settings.newsEmbedding)
    const ownWeights =
      settings.ownNews && parameters.declare('news.own', { shape: [1, lags], start: 1 / lags, rate: settings.edgeRate })
    return (values: Tensors, batch: Tensors, edges: tf.Tensor): tf.Tensor => {
      const history = lagged(tf.mul(encode(values, batch.news), batch.hasNews), lags)
      // Appendix B: news travels along the graph but does not shape it.
      const fromParents = gatherParents(detach(edges), history)
      if (!ownWeights) return fromParents
      const own = tf.matMul(ownWeights(values), tf.reshape(history, [lags, -1]))
      return tf.add(fromParents, tf.reshape(own, fromParents.shape))
    }
  }

  /** ζ: [target, day, feature] to one number for each target and day. */
  function head(width: number): Layer {
    const widths = widthsOf(width, hidden, 1, settings.headLayers)
    if (!settings.sharedHead) return mlp(parameters, 'head', widths, { rate, copies: stocks })
    const curved = mlp(parameters, 'head', widths, { rate, silentStart: true })
    const straight = mlp(parameters, 'head.linear', [width, 1], { rate, silentStart: true })
    return (values, state) => {
      const cases = tf.reshape(state, [-1, width])
      return tf.add(curved(values, cases), straight(values, cases))
    }
  }

  const ell = encoder('prices', priceWidth, settings.priceEmbedding)
  const encodePrices = fitReturns ? sourceSignal(parameters, settings, stocks, ell) : ell
  const ownLine =
    settings.ownPrices &&
    parameters.declare('prices.own', {
      shape: [lags, 1, 1, priceWidth],
      start: 0,
      rate,
      precision: settings.weightPrecision
    })
  const gatherNews = newsWidth ? newsBranch() : undefined
  const zeta = head(fitReturns ? 1 : encoding * (gatherNews ? 2 : 1))

  /** Eq. 10, before its sigmoid. `edges` is G·Ĝ. */
  return (values: Tensors, batch: Tensors, edges: tf.Tensor): Prediction => {
    const days = batch.labelled.shape[1] as number
    const perDay = (sums: tf.Tensor) => tf.reshape(sums, [stocks, days, -1])
    const ownPast = () => tf.reshape(lagged(tf.mul(batch.prices, batch.hasPrices), lags), [lags, stocks, days, -1])
    const direct = ownLine ? tf.sum(tf.mul(ownPast(), tf.mul(ownLine(values), values.ownAllowed)), [0, 3]) : 0
    const logitOf = (state: tf.Tensor) => tf.add(tf.reshape(zeta(values, state), [stocks, days]), direct)

    const signal = tf.mul(encodePrices(values, batch.prices), batch.hasPrices)
    const fromPrices = gatherParents(edges, lagged(signal, lags))
    const fromNews = gatherNews && perDay(gatherNews(values, batch, edges))
    if (!fitReturns)
      return { logit: logitOf(fromNews ? tf.concat([perDay(fromPrices), fromNews], 2) : perDay(fromPrices)) }

    const expected = fromNews ? tf.add(fromPrices, tf.mean(fromNews, 2)) : fromPrices
    // The direction is read off the expected return, as if the noise were normal until ζ learns better.
    const logit = tf.add(tf.mul(expected, NORMAL_LOG_ODDS), logitOf(perDay(expected)))
    return { logit, returns: { signal, fromPrices, expected } }
  }
}
