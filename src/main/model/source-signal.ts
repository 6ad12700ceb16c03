import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import { returnColumn } from '../dataset/features'
import type { Layer } from './layers'
import type { Parameters } from './parameters'

const CURVE_START = 0.1

/**
 * Turns ℓ's output into one number of unit variance per stock and day: the part of its day that its followers answer
 * to. That starts as its return. Each stock learns how far to bend it along ℓ's channels, towards the size of the move,
 * say, and a Gaussian prior keeps it straight unless the data insist.
 */
export function sourceSignal(parameters: Parameters, settings: Settings, stocks: number, encode: Layer): Layer {
  const { encoding, edgeRate: rate, bendPrecision: precision } = settings
  const shared = parameters.declare('signal.shared', { shape: [1, encoding], start: CURVE_START, rate, precision })
  const own = parameters.declare('signal.own', { shape: [stocks, 1 + encoding], start: 0, rate, precision })
  const returnsOf = (rows: tf.Tensor) => tf.slice(rows, [0, returnColumn(settings.priceFeatures)], [-1, 1])

  return (values, prices) => {
    // Moments come from a fixed sample of training days. A batch's own would let later days reach a forecast.
    const sample = values.referencePrices
    const sampleReturns = returnsOf(sample)
    const sampleCurves = encode(values, sample)
    const centred = tf.sub(sampleReturns, tf.mean(sampleReturns))
    const slope = tf.div(tf.matMul(centred, sampleCurves, true), tf.add(tf.sum(tf.square(centred)), 1e-6))
    const bendOf = (returns: tf.Tensor, curves: tf.Tensor) =>
      tf.sub(tf.sub(curves, tf.mean(sampleCurves, 0)), tf.mul(returns, slope))
    const spread = tf.sqrt(tf.add(tf.mean(tf.square(bendOf(sampleReturns, sampleCurves)), 0), 1e-6))
    /** [row, 1 + encoding]: the return, then what each channel adds to a straight line in it. */
    const basisOf = (returns: tf.Tensor, curves: tf.Tensor) =>
      tf.concat([returns, tf.div(bendOf(returns, curves), spread)], 1)

    const sampleBasis = basisOf(sampleReturns, sampleCurves)
    const covariance = tf.div(tf.matMul(sampleBasis, sampleBasis, true), sample.shape[0])
    const mix = tf.add(own(values), tf.concat([tf.ones([1, 1]), shared(values)], 1))
    const unitMix = tf.div(mix, tf.sqrt(tf.add(tf.sum(tf.mul(tf.matMul(mix, covariance), mix), 1, true), 1e-6)))

    const rows = tf.reshape(prices, [-1, sample.shape[1] as number])
    const basis = tf.reshape(basisOf(returnsOf(rows), encode(values, rows)), [stocks, -1, 1 + encoding])
    return tf.reshape(tf.matMul(basis, tf.expandDims(unitMix, 2)), prices.shape.with(-1, 1))
  }
}
