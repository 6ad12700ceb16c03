import * as tf from '@tensorflow/tfjs-core'
import type { ParameterName, Parameters, Weights } from '../model/parameters'
import { sizeOf, type Arrays, type Shapes } from '../numerics/program'

const MEAN_DECAY = 0.9
const SQUARE_DECAY = 0.999
const EPSILON = 1e-8

const meanOf = (name: string): ParameterName => `adam.mean:${name}`
const squareOf = (name: string): ParameterName => `adam.square:${name}`

export function momentShapes(parameters: Parameters): Shapes<Weights> {
  const entries = Object.entries(parameters.shapes)
  return Object.fromEntries(entries.flatMap(([name, shape]) => [meanOf, squareOf].map((key) => [key(name), shape])))
}

export function startingMoments(parameters: Parameters): Arrays {
  const entries = Object.entries(momentShapes(parameters))
  return Object.fromEntries(entries.map(([name, shape]) => [name, new Float32Array(sizeOf(shape))]))
}

export type AdamInputs = { stepScale: tf.Tensor; epsilon: tf.Tensor }
export const ADAM_INPUTS: Shapes<AdamInputs> = { stepScale: [], epsilon: [] }

/**
 * The moments are kept as plain decayed sums. Their (1 − β) factors and the bias corrections of step t, counted from 1,
 * fold into these two numbers, which saves four passes over every parameter.
 */
export function adamInputs(step: number): Arrays<AdamInputs> {
  const meanScale = (1 - MEAN_DECAY) / (1 - MEAN_DECAY ** step)
  const rootScale = Math.sqrt((1 - SQUARE_DECAY) / (1 - SQUARE_DECAY ** step))
  return { stepScale: Float32Array.of(meanScale / rootScale), epsilon: Float32Array.of(EPSILON / rootScale) }
}

/** The next values of the parameters and of their moments. */
export function adamStep(parameters: Parameters, state: Weights, gradients: Weights, inputs: AdamInputs): Weights {
  const next: Weights = {}
  for (const name of parameters.names) {
    const { rate } = parameters.all[name]
    const mean = tf.add(tf.mul(state[meanOf(name)], MEAN_DECAY), gradients[name])
    const square = tf.add(tf.mul(state[squareOf(name)], SQUARE_DECAY), tf.square(gradients[name]))
    const direction = tf.div(mean, tf.add(tf.sqrt(square), inputs.epsilon))
    next[name] = tf.sub(state[name], tf.mul(direction, tf.mul(inputs.stepScale, rate)))
    next[meanOf(name)] = mean
    next[squareOf(name)] = square
  }
  return next
}
