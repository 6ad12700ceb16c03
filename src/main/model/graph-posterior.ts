import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Sizes } from '../dataset/batches'
import { mlp, widthsOf } from './layers'
import type { Lookup, Parameters, Weights } from './parameters'
import { edgeShape, type EdgePrior } from './tensors'

const LAG_HIDDEN = 8

/** q(G) and Ĝ. Every tensor is [lag, source, target]. */
export interface Posterior {
  /** Eq. 7, with required edges at 1 and forbidden ones at 0. */
  probability: tf.Tensor
  /** Ĝ. */
  edgeWeights: tf.Tensor
  /** Eq. 8: a graph of zeros and ones with the gradient of its Gumbel-softmax relaxation, from noise in (0, 1). */
  sample(uniform: tf.Tensor): tf.Tensor
  /** −E[log p(G)] − H(q): the graph's share of the negative ELBO (eq. 13), less a constant. */
  penalty(): tf.Tensor
}

/** x[l − 1] at each lag l, where lag 1 has zero before it. */
function lagBefore(edges: tf.Tensor): tf.Tensor {
  const padding = edges.shape.map((_, axis): [number, number] => [axis ? 0 : 1, 0])
  return tf.slice(tf.pad(edges, padding), 0, edges.shape[0])
}

/** Declares U or V, and returns eq. 6 of it: u′[l] = h_u(u[l], u[l − 1]). From a neutral start, u[l] is added to that. */
function edgeLikelihood(parameters: Parameters, settings: Settings, shape: number[], name: 'u' | 'v'): Lookup {
  const { edgeContext, neutralGraphStart: neutral, edgeRate, lagRate } = settings
  const start = neutral ? 0 : 'xavier'
  const likelihood = parameters.declare(`graph.${name}`, { shape, start, rate: edgeRate, perEdge: true })
  if (edgeContext === 'none') return likelihood
  // The paper's variable-dependent form reads all D² edges for each one. This reads three means of them.
  const meanAxes = edgeContext === 'variable' ? [[1], [2], [1, 2]] : []
  const widths = widthsOf(2 + meanAxes.length, LAG_HIDDEN, 1, settings.lagLayers)
  const h = mlp(parameters, `graph.h_${name}`, widths, { rate: lagRate, casesLast: true, zeroStart: neutral })
  return (values) => {
    const own = likelihood(values) // [lag, source, target]
    const earlier = lagBefore(own)
    const means = meanAxes.map((axes) => tf.add(tf.mean(own, axes, true), tf.zeros(shape)))
    const context = tf.reshape(tf.concat([own, earlier, ...means]), [widths[0], -1]) // [feature, edge]
    const mixed = tf.reshape(h(values, context), shape) // [lag, source, target]
    return neutral ? tf.add(own, mixed) : mixed
  }
}

/** Section 4.3: σ = exp(u′) / (exp(u′) + exp(v′)), and G ~ Bernoulli(σ). */
export function graphPosterior(parameters: Parameters, settings: Settings, sizes: Sizes) {
  const shape = edgeShape({ settings, sizes })
  const existence = edgeLikelihood(parameters, settings, shape, 'u')
  const absence = settings.linkAbsence && edgeLikelihood(parameters, settings, shape, 'v')
  const weightGraph = parameters.declare('graph.weights', {
    shape,
    start: settings.neutralGraphStart ? 0 : 'xavier',
    rate: settings.networkRate,
    precision: settings.weightPrecision,
    perEdge: true
  })

  return (values: Weights & EdgePrior): Posterior => {
    const constrained = (edges: tf.Tensor) => tf.add(tf.mul(edges, values.free), values.required)
    // A softmax over u′ and v′ is the sigmoid of their difference.
    const learned = absence ? tf.sub(existence(values), absence(values)) : existence(values)
    // Beliefs are an offset that U and V need not learn, so an edited prior takes hold at once.
    const logits = tf.add(learned, values.beliefShift)
    const unconstrained = tf.sigmoid(logits)
    return {
      probability: constrained(unconstrained),
      edgeWeights: weightGraph(values),
      sample(uniform) {
        // The difference of two Gumbel draws is a logistic one.
        const noisy = tf.add(logits, tf.log(tf.div(uniform, tf.sub(1, uniform))))
        const soft = tf.sigmoid(tf.mul(noisy, 1 / settings.temperature))
        const straightThrough = tf.customGrad(() => ({
          value: tf.step(noisy),
          gradFunc: (upstream: tf.Tensor) => upstream
        }))
        return constrained(straightThrough(soft))
      },
      penalty() {
        // Per edge: −σ·(beliefShift − λs) − H, where H = softplus(logit) − σ·logit.
        const perEdge = tf.sub(tf.mul(unconstrained, tf.add(learned, settings.sparsity)), tf.softplus(logits))
        return tf.sum(tf.mul(perEdge, values.free))
      }
    }
  }
}
