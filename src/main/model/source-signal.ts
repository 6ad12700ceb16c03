import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Sizes } from '../dataset/batches'
import { returnColumn } from '../dataset/features'
import type { Layer } from './layers'
import type { Parameters, Weights } from './parameters'
import type { Constants } from './tensors'

const SHARED_START = 0.1
const EPSILON = 1e-6

interface EncodedDays {
  /** [day, 1]: r. */
  returns: tf.Tensor
  /** [day, encoding]: ℓ(P). */
  encoded: tf.Tensor
}

/** β = cov(r, ℓ) / var(r), as [1, encoding]. */
function slopeOf({ returns, encoded }: EncodedDays): tf.Tensor {
  const centred = tf.sub(returns, tf.mean(returns))
  return tf.div(tf.matMul(centred, encoded, true), tf.add(tf.sum(tf.square(centred)), EPSILON))
}

/** e = ℓ − mean(ℓ) − β · r, as [day, encoding]: what ℓ adds to a straight line in the return. */
const residualOf = ({ returns, encoded }: EncodedDays, reference: EncodedDays, slope: tf.Tensor): tf.Tensor =>
  tf.sub(tf.sub(encoded, tf.mean(reference.encoded, 0)), tf.mul(returns, slope))

/** x = [r, e / rms(e)], as [day, 1 + encoding]. */
const basisOf = (days: EncodedDays, reference: EncodedDays, slope: tf.Tensor, scale: tf.Tensor): tf.Tensor =>
  tf.concat([days.returns, tf.div(residualOf(days, reference, slope), scale)], 1)

/**
 * One number of unit variance for each stock and day: the part of its day that its followers answer to.
 *
 *     s[j, t] = m[j] · x[j, t] / √(m[j]ᵀ · E[x xᵀ] · m[j]),   m[j] = [1, shared] + own[j]
 *
 * x is the return beside ℓ's residuals (`basisOf`). A Gaussian prior on `shared` and `own` keeps s near the return
 * unless the data ask for more, such as the size of the move. Every mean is over `referencePrices`: a batch's own would
 * let later days reach a forecast.
 */
export function sourceSignal(parameters: Parameters, settings: Settings, { stocks, priceWidth }: Sizes, ell: Layer) {
  const { encoding, edgeRate: rate, bendPrecision: precision } = settings
  const shared = parameters.declare('signal.shared', { shape: [1, encoding], start: SHARED_START, rate, precision })
  const own = parameters.declare('signal.own', { shape: [stocks, 1 + encoding], start: 0, rate, precision })
  const encode = (values: Weights, prices: tf.Tensor): EncodedDays => ({
    returns: tf.slice(prices, [0, returnColumn(settings.priceFeatures)], [-1, 1]),
    encoded: ell(values, prices)
  })

  return (values: Weights & Constants, prices: tf.Tensor): tf.Tensor => {
    const reference = encode(values, values.referencePrices)
    const slope = slopeOf(reference) // [1, encoding]
    const scale = tf.sqrt(tf.add(tf.mean(tf.square(residualOf(reference, reference, slope)), 0), EPSILON)) // [encoding]
    const sample = basisOf(reference, reference, slope, scale) // [reference day, 1 + encoding]
    const covariance = tf.div(tf.matMul(sample, sample, true), sample.shape[0]) // [1 + encoding, 1 + encoding]

    const mix = tf.add(own(values), tf.concat([tf.ones([1, 1]), shared(values)], 1)) // [stock, 1 + encoding]
    const variance = tf.sum(tf.mul(tf.matMul(mix, covariance), mix), 1, true) // [stock, 1]
    const unitMix = tf.div(mix, tf.sqrt(tf.add(variance, EPSILON))) // [stock, 1 + encoding]

    const days = encode(values, tf.reshape(prices, [-1, priceWidth]))
    const basis = tf.reshape(basisOf(days, reference, slope, scale), [stocks, -1, 1 + encoding]) // [stock, day, 1 + encoding]
    const signal = tf.matMul(basis, tf.expandDims(unitMix, 2)) // [stock, day, 1]
    return tf.reshape(signal, prices.shape.with(-1, 1)) // [stock, stretch, day of history, 1]
  }
}
