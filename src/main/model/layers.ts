import * as tf from '@tensorflow/tfjs-core'
import type { Parameters, Weights } from './parameters'

export type Layer = (values: Weights, x: tf.Tensor) => tf.Tensor

interface MlpOptions {
  rate: number
  /** Independent networks, one for each slice of a leading axis. */
  copies?: number
  /** Takes [feature, case] in place of [case, feature]: much faster for many cases of few features. */
  casesLast?: boolean
  /** The output starts at zero. */
  zeroStart?: boolean
}

/** Linear layers of the given widths, input first, with ReLU between them. */
export function mlp(parameters: Parameters, name: string, widths: number[], options: MlpOptions): Layer {
  const { rate, copies, casesLast, zeroStart } = options
  const leading = copies ? [copies] : []
  const layers = widths.slice(1).map((width, index) => {
    const start = zeroStart && index === widths.length - 2 ? 0 : 'xavier'
    const biasShape = casesLast ? [width, 1] : [1, width]
    return {
      weight: parameters.declare(`${name}.${index}.weight`, { shape: [...leading, widths[index], width], start, rate }),
      bias: parameters.declare(`${name}.${index}.bias`, { shape: [...leading, ...biasShape], start: 0, rate })
    }
  })
  return (values, input) =>
    layers.reduce((x, { weight, bias }, index) => {
      const active = index ? tf.relu(x) : x
      const product = casesLast ? tf.matMul(weight(values), active, true) : tf.matMul(active, weight(values))
      return tf.add(product, bias(values))
    }, input)
}

/** The widths of `layers` layers from `input` to `output`. */
export const widthsOf = (input: number, hidden: number, output: number, layers: number): number[] => [
  input,
  ...new Array<number>(layers - 1).fill(hidden),
  output
]

/** The same values, through which no gradient flows. */
export const detach = tf.customGrad((x) => ({
  value: tf.clone(x as tf.Tensor),
  gradFunc: (upstream: tf.Tensor) => tf.zerosLike(upstream)
}))

/**
 * Lines each day up with the days before it. `history` is [stock, stretch, day, feature], where a stretch begins `lags`
 * days before its first target day. Returns [lag, stock, target day, feature].
 */
export function lagged(history: tf.Tensor, lags: number): tf.Tensor {
  const [stocks, , days, width] = history.shape as number[]
  const shifted = Array.from({ length: lags }, (_, lag) =>
    tf.slice(history, [0, 0, lags - 1 - lag, 0], [-1, -1, days - lags + 1, -1])
  )
  return tf.reshape(tf.concat(shifted), [lags, stocks, -1, width])
}
