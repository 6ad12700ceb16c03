import * as tf from '@tensorflow/tfjs-core'
import { mapValues, sum, zipObject } from 'es-toolkit'
import { describe, expect, test } from 'vitest'
import { cpuEngine } from '../../src/main/engine/cpu'
import { adamInputs, startingMoments } from '../../src/main/training/adam'
import { forecastProgram, gradientProgram, stepProgram } from '../../src/main/training/programs'
import { expectClose, onEngine, onTfjs } from '../support/engines'
import { smallProblem, stated, valuesFor } from '../support/markets'

const BELIEFS = [
  stated('A', 'B', 1, 'present'),
  stated('B', 'C', null, 'absent'),
  stated('C', 'D', 2, 'required'),
  stated('D', 'A', null, 'forbidden')
]

const nudged = (values, name, direction, by) => ({
  ...values,
  [name]: values[name].map((value, index) => value + by * direction[index])
})

/** Compares each parameter's gradient with the slope of the loss along that gradient. */
async function expectFiniteDifferences(program, values, names) {
  const executable = await cpuEngine.compile(program)
  const evaluate = (at) => (executable.write(at), executable.run(at))
  const gradients = await evaluate(values)
  for (const name of names) {
    const length = Math.hypot(...gradients[name])
    const step = 0.001 / (length || 1)
    const above = await evaluate(nudged(values, name, gradients[name], step))
    const below = await evaluate(nudged(values, name, gradients[name], -step))
    const slope = (above.loss[0] - below.loss[0]) / 0.002
    expect(Math.abs(slope - length), name).toBeLessThan(0.03 * length + 3e-4 * Math.abs(gradients.loss[0]))
  }
}

describe.each(['default', 'paper'])('the %s preset', (preset) => {
  test("has the loss and gradients of tfjs's own backend", async () => {
    const problem = smallProblem(preset, { statements: BELIEFS, settings: { lagLayers: 3 } })
    const program = gradientProgram(problem)
    const values = valuesFor(problem)
    expectClose(await onEngine(program, values), await onTfjs(program, values), 1e-3)
  })

  test('has the gradients of finite differences', async () => {
    // News is detached from the graph on purpose, so only the networks are checked with it.
    const withNews = smallProblem(preset)
    const networks = Object.keys(withNews.model.parameters.all).filter((name) => !name.startsWith('graph.'))
    await expectFiniteDifferences(gradientProgram(withNews), valuesFor(withNews), networks)

    // A drawn graph is a step function of U and V. The mean graph is smooth in them.
    const problem = smallProblem(preset, { statements: BELIEFS, newsWidth: 0 })
    const smooth = {
      ...problem.model,
      posterior: (values) => ({
        ...problem.model.posterior(values),
        sample: () => problem.model.posterior(values).probability
      })
    }
    const graph = Object.keys(problem.model.parameters.all).filter((name) => name.startsWith('graph.'))
    await expectFiniteDifferences(gradientProgram({ ...problem, model: smooth }), valuesFor(problem), graph)
  })

  test('sends no gradient from news to the graph', async () => {
    const problem = smallProblem(preset)
    const values = valuesFor(problem, 0)
    const graphGradient = (gradients) =>
      sum(
        Object.keys(gradients)
          .filter((name) => name.startsWith('graph.'))
          .map((name) => Math.hypot(...gradients[name]))
      )
    const newsAlone = await onEngine(gradientProgram(problem), { ...values, hasPrices: values.hasPrices.map(() => 0) })
    expect(graphGradient(newsAlone)).toBe(0)
    expect(Math.hypot(...newsAlone['news.0.weight'])).toBeGreaterThan(0)
    expect(graphGradient(await onEngine(gradientProgram(problem), values))).toBeGreaterThan(0)
  })

  test('gives a stock that is not a parent exactly no effect on a forecast', async () => {
    const problem = smallProblem(preset, { statements: [stated('D', 'A', null, 'forbidden')] })
    const program = forecastProgram(problem, problem.batching)
    const values = valuesFor(problem)
    const changeLastStock = (inputs) => inputs.map((value, index) => (index < 0.75 * inputs.length ? value : 3 - value))
    const before = (await onEngine(program, values)).rise
    const after = (
      await onEngine(program, { ...values, prices: changeLastStock(values.prices), news: changeLastStock(values.news) })
    ).rise
    expect(after.subarray(0, 12)).toEqual(before.subarray(0, 12))
    expect(after.subarray(12, 24)).not.toEqual(before.subarray(12, 24))
  })

  test("takes the same steps as tfjs's Adam", async () => {
    const problem = smallProblem(preset, { settings: { networkRate: 0.01, edgeRate: 0.01, lagRate: 0.01 } })
    const { parameters } = problem.model
    // A shift of u′ and v′ together, or of ℓ before it is standardised, changes nothing: such gradients are rounding noise.
    const names = Object.keys(parameters.all).filter(
      (name) => name.endsWith('weights') || name.startsWith('head') || name.startsWith('noise')
    )
    const values = valuesFor(problem)
    const stepper = await cpuEngine.compile(stepProgram(problem))
    stepper.write({ ...values, ...startingMoments(parameters) })

    await tf.setBackend('cpu')
    const adam = tf.train.adam(0.01, 0.9, 0.999, 1e-8)
    const variables = zipObject(
      names,
      names.map((name) => tf.variable(tf.tensor1d(values[name]), true, name))
    )
    for (const step of [1, 2, 3]) {
      const gradients = await onEngine(gradientProgram(problem), {
        ...values,
        ...(await stepper.read(Object.keys(parameters.all)))
      })
      adam.applyGradients(mapValues(variables, (_, name) => tf.tensor1d(gradients[name])))
      await stepper.run({ ...values, ...adamInputs(step) })
    }
    expectClose(
      await stepper.read(names),
      mapValues(variables, (variable) => variable.dataSync())
    )
    tf.disposeVariables()
  })

  test('draws edges of 0 or 1 at their probabilities, with the gradient of the relaxation', async () => {
    const problem = smallProblem(preset, { statements: BELIEFS })
    const values = valuesFor(problem)
    const program = {
      ...gradientProgram(problem),
      run({ graphNoise }, state) {
        const slope = tf.grad((beliefShift) =>
          tf.sum(problem.model.posterior({ ...state, beliefShift }).sample(graphNoise))
        )(state.beliefShift)
        return { outputs: { sample: problem.model.posterior(state).sample(graphNoise), slope } }
      }
    }
    const { probability } = await onEngine(
      { ...program, run: (_, state) => ({ outputs: { probability: problem.model.posterior(state).probability } }) },
      values
    )
    const { sample, slope } = await onEngine(program, values)
    expect([...sample]).toEqual(Array.from(probability, (sigma, edge) => Number(values.graphNoise[edge] > 1 - sigma)))
    const logit = (p) => Math.log(p / (1 - p))
    const expected = probability.map((sigma, edge) => {
      const soft = 1 / (1 + Math.exp(-(logit(sigma) + logit(values.graphNoise[edge])) / 0.5))
      return (soft * (1 - soft)) / 0.5
    })
    expectClose({ slope }, { slope: expected }, 1e-3)
  })

  test('reads features of any width', async () => {
    const problem = smallProblem(preset, { newsWidth: 48 })
    const gradients = await onEngine(gradientProgram(problem), valuesFor(problem))
    expect(gradients['news.embedding.0.weight']).toHaveLength(48 * 4)
    expect(Math.hypot(...gradients['news.embedding.0.weight'])).toBeGreaterThan(0)
  })
})
