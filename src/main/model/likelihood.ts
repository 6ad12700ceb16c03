import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Tensors } from '../numerics/program'
import type { Prediction } from './causal-model'
import type { Parameters } from './parameters'

/** Degrees of freedom of the Student's t that a day's return is taken to follow. */
const RETURN_TAILS = 5

export const crossEntropy = (logit: tf.Tensor, rises: tf.Tensor): tf.Tensor =>
  tf.sub(tf.softplus(logit), tf.mul(rises, logit))

/** How badly a prediction fits the labelled cases of a batch, summed over them: the data's share of eq. 14. */
export function likelihood(parameters: Parameters, settings: Settings, stocks: number) {
  const logScale = (name: string, start: number) =>
    parameters.declare(name, { shape: [stocks, 1], start, rate: settings.networkRate })

  // It starts at ½, the spread of a coin's toss.
  const logSigma = logScale('noise.direction', Math.log(0.5))
  function direction(values: Tensors, { rises }: Tensors, logit: tf.Tensor): tf.Tensor {
    // Eq. 9, 11 and 12: z = g − f is Gaussian, with a variance for each stock.
    const z = tf.mul(tf.sub(rises, tf.sigmoid(logit)), tf.exp(tf.neg(logSigma(values))))
    const gaussian = tf.add(tf.mul(tf.square(z), 0.5), tf.add(logSigma(values), Math.log(2 * Math.PI) / 2))
    return tf.mul(tf.add(gaussian, tf.mul(crossEntropy(logit, rises), settings.bceWeight)), settings.directionWeight)
  }

  // It starts where a t distribution has unit variance.
  const logSpread = settings.fitReturns && logScale('noise.return', Math.log(1 - 2 / RETURN_TAILS) / 2)
  function size(values: Tensors, batch: Tensors, move: tf.Tensor, spread: tf.Tensor): tf.Tensor {
    // What stocks share on the day is taken out first: see `fitWhitening`.
    const scaled = tf.mul(tf.mul(tf.sub(batch.moves, move), batch.labelled), values.ownPrecision)
    const white = tf.sub(scaled, tf.matMul(values.factors, tf.matMul(values.factors, scaled, true)))
    const ratio = tf.mul(tf.square(white), tf.mul(tf.exp(tf.mul(spread, -2)), 1 / RETURN_TAILS))
    return tf.add(tf.mul(tf.log(tf.add(ratio, 1)), (RETURN_TAILS + 1) / 2), spread)
  }

  return (values: Tensors, batch: Tensors, { logit, returns }: Prediction): tf.Tensor => {
    const ofDirection = direction(values, batch, logit)
    const perCase =
      returns && logSpread ? tf.add(ofDirection, size(values, batch, returns.expected, logSpread(values))) : ofDirection
    return tf.sum(tf.mul(perCase, batch.labelled))
  }
}
