import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Tensors } from '../numerics/program'
import { mlp, widthsOf } from './layers'
import type { Lookup, Parameters } from './parameters'

const LAG_HIDDEN = 8

/** q(G) and Ĝ. Every tensor is [lag, source, target]. */
export interface Posterior {
  /** Eq. 7, with required edges at 1 and forbidden ones at 0. */
  probability: tf.Tensor
  /** Ĝ. */
  weights: tf.Tensor
  /** Eq. 8: a graph of zeros and ones with the gradient of its Gumbel-softmax relaxation, from noise in (0, 1). */
  sample(uniform: tf.Tensor): tf.Tensor
  /** −E[log p(G)] − H(q): the graph's share of the negative ELBO (eq. 13), less a constant. */
  penalty(): tf.Tensor
}

/** Section 4.3. Besides its parameters it reads `beliefShift`, `free` and `required`: see `graphPrior`. */
export function graphPosterior(parameters: Parameters, settings: Settings, stocks: number) {
  const { lags, neutralGraphStart: neutral, edgeRate, lagRate, networkRate } = settings
  const shape = [lags, stocks, stocks]
  const start = neutral ? 0 : 'xavier'

  /** Eq. 6: u′_l = h(u_l, u_{l−1}), where lag 1 has zero before it. */
  function lagDependent(name: string): Lookup {
    const likelihood = parameters.declare(`graph.${name}`, { shape, start, rate: edgeRate, perEdge: true })
    if (settings.edgeContext === 'none') return likelihood
    // The paper's variable-dependent form reads all D² edges for each one. This reads three means of them.
    const others = settings.edgeContext === 'variable' ? [[1], [2], [1, 2]] : []
    const widths = widthsOf(2 + others.length, LAG_HIDDEN, 1, settings.lagLayers)
    const h = mlp(parameters, `graph.h_${name}`, widths, { rate: lagRate, casesLast: true, silentStart: neutral })
    return (values) => {
      const own = likelihood(values)
      const earlier = tf.slice(
        tf.pad(own, [
          [1, 0],
          [0, 0],
          [0, 0]
        ]),
        0,
        lags
      )
      const means = others.map((axes) => tf.add(tf.mean(own, axes, true), tf.zeros(shape)))
      const mixed = tf.reshape(h(values, tf.reshape(tf.concat([own, earlier, ...means]), [widths[0], -1])), shape)
      return neutral ? tf.add(own, mixed) : mixed
    }
  }
  const existence = lagDependent('u')
  const absence = settings.linkAbsence && lagDependent('v')
  const weightGraph = parameters.declare('graph.weights', {
    shape,
    start,
    rate: networkRate,
    precision: settings.weightPrecision,
    perEdge: true
  })

  return (values: Tensors): Posterior => {
    const constrained = (edges: tf.Tensor) => tf.add(tf.mul(edges, values.free), values.required)
    // A softmax over u′ and v′ is the sigmoid of their difference.
    const learned = absence ? tf.sub(existence(values), absence(values)) : existence(values)
    // Beliefs are an offset that U and V need not learn, so an edited prior takes hold at once.
    const logits = tf.add(learned, values.beliefShift)
    const unconstrained = tf.sigmoid(logits)
    const weights = weightGraph(values)
    return {
      probability: constrained(unconstrained),
      weights,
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
