import * as tf from '@tensorflow/tfjs-core'
import { mapValues, zipObject } from 'es-toolkit'
import { batchShapes, type Layout } from '../dataset/batches'
import type { Program, Tensors } from '../numerics/program'
import { ADAM_INPUTS, adamStep, momentShapes } from './adam'
import type { Problem } from './problem'

/** Eq. 14 on one batch and one sampled graph, with its gradient for each parameter. */
export function gradientProgram({ model, layout, fixed }: Problem): Program {
  const { sizes, parameters } = model
  const names = Object.keys(parameters.all)
  const cases = sizes.stocks * layout.stretches * layout.stretchDays
  return {
    inputs: { ...batchShapes(sizes, layout), graphNoise: fixed.shapes.free, priorShare: [] },
    state: { ...parameters.shapes, ...fixed.shapes },
    run(batch, values) {
      const reported: Tensors = {}
      const { value: loss, grads } = tf.valueAndGrads(() => {
        const graph = model.posterior(values)
        const prediction = model.predict(values, batch, tf.mul(graph.sample(batch.graphNoise), graph.weights))
        reported.misfit = tf.keep(model.misfit(values, batch, prediction))
        const penalty = tf.add(graph.penalty(), parameters.penalty(values))
        return tf.div(
          tf.add(tf.add(reported.misfit, prediction.trainingLoss ?? 0), tf.mul(penalty, batch.priorShare)),
          cases
        )
      })(names.map((name) => values[name]))
      return { outputs: { ...zipObject(names, grads), ...reported, loss } }
    }
  }
}

/** One whole optimiser step. */
export function stepProgram(problem: Problem): Program {
  const { parameters } = problem.model
  const gradient = gradientProgram(problem)
  return {
    inputs: { ...gradient.inputs, ...ADAM_INPUTS },
    state: { ...gradient.state, ...momentShapes(parameters) },
    run(inputs, state) {
      const { loss, misfit, ...gradients } = gradient.run(inputs, state).outputs
      const limited = (movable: Float32Array) =>
        mapValues(gradients, (gradient, name) =>
          parameters.all[name].perEdge ? tf.mul(gradient, movable) : tf.zerosLike(gradient)
        )
      const { movableTargets } = problem
      return {
        outputs: { loss, misfit },
        state: adamStep(parameters, state, movableTargets ? limited(movableTargets) : gradients, inputs)
      }
    }
  }
}

/** Forecasts use the mean graph, each edge at its probability, so they involve no chance. */
export function forecastProgram({ model, fixed }: Problem, layout: Layout): Program {
  return {
    inputs: batchShapes(model.sizes, layout),
    state: { ...model.parameters.shapes, ...fixed.shapes },
    run(batch, values) {
      const { probability, weights } = model.posterior(values)
      const prediction = model.predict(values, batch, tf.mul(probability, weights))
      const misfit = model.misfit(values, batch, prediction)
      return { outputs: { rise: tf.sigmoid(prediction.logit), misfit, expectedEdges: tf.sum(probability) } }
    }
  }
}
