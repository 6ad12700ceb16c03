import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Labels, Sizes } from '../dataset/batches'
import type { Parameters, Weights } from './parameters'
import type { NoiseFactors } from './tensors'

/** ν: the degrees of freedom of the Student's t that a day's return is taken to follow. */
const DEGREES_OF_FREEDOM = 5

/** BCE = −g · log y − (1 − g) · log(1 − y), where y = sigmoid(logit). */
export const crossEntropy = (logit: tf.Tensor, rises: tf.Tensor): tf.Tensor =>
  tf.sub(tf.softplus(logit), tf.mul(rises, logit))

export const sumLabelled = (perCase: tf.Tensor, { labelled }: Labels): tf.Tensor => tf.sum(tf.mul(perCase, labelled))

/**
 * Eq. 9, 11, 12 and 14 for each [target, day]. The noise z = g − y is Gaussian, with a variance for each stock:
 *
 *     directionWeight · (z² / 2σ² + log σ + ½ log 2π + λ · BCE)
 */
export function directionLikelihood(parameters: Parameters, settings: Settings, { stocks }: Sizes) {
  const { bceWeight, directionWeight, networkRate: rate } = settings
  // σ starts at ½, the standard deviation of a coin's toss.
  const logSigma = parameters.declare('noise.direction', { shape: [stocks, 1], start: Math.log(0.5), rate })
  return (values: Weights, { rises }: Labels, logit: tf.Tensor): tf.Tensor => {
    const standardised = tf.mul(tf.sub(rises, tf.sigmoid(logit)), tf.exp(tf.neg(logSigma(values))))
    const gaussian = tf.add(tf.mul(tf.square(standardised), 0.5), tf.add(logSigma(values), Math.log(2 * Math.PI) / 2))
    return tf.mul(tf.add(gaussian, tf.mul(crossEntropy(logit, rises), bceWeight)), directionWeight)
  }
}

/**
 * −log of Student's t for each [target, day], less a constant, once what stocks share on the day is taken out:
 *
 *     u = ownPrecision ⊙ (move − μ),   w = u − F · Fᵀ · u,   (ν + 1) / 2 · log(1 + w² / νσ²) + log σ
 */
export function returnLikelihood(parameters: Parameters, { networkRate: rate }: Settings, { stocks }: Sizes) {
  // σ starts where the distribution has unit variance.
  const start = Math.log(1 - 2 / DEGREES_OF_FREEDOM) / 2
  const logSigma = parameters.declare('noise.return', { shape: [stocks, 1], start, rate })
  return (values: Weights & NoiseFactors, { moves, labelled }: Labels, expectedReturn: tf.Tensor): tf.Tensor => {
    const residual = tf.mul(tf.mul(tf.sub(moves, expectedReturn), labelled), values.ownPrecision)
    const whitened = tf.sub(residual, tf.matMul(values.factors, tf.matMul(values.factors, residual, true)))
    const ratio = tf.mul(tf.square(whitened), tf.mul(tf.exp(tf.mul(logSigma(values), -2)), 1 / DEGREES_OF_FREEDOM))
    return tf.add(tf.mul(tf.log(tf.add(ratio, 1)), (DEGREES_OF_FREEDOM + 1) / 2), logSigma(values))
  }
}
