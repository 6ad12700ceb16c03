import * as tf from '@tensorflow/tfjs-core'
import { mapValues } from 'es-toolkit'
import fc from 'fast-check'
import { beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { hasEngines } from '../../scripts/test-engines.ts'
import { OPENERS } from '../../src/main/engine/engines'
import { record } from '../../src/main/engine/recorder'
import { BASELINES } from '../../src/main/model/presets'
import { Random } from '../../src/main/numerics/random'
import { stepProgram } from '../../src/main/training/programs'
import { freshCheckpoint, stepInputs } from '../../src/main/training/trainer'
import { expectClose, onEngine, onTfjs, randomValues } from '../support/engines'
import { smallProblem } from '../support/markets'

/** The function's value, and the gradient of a weighted sum of it with respect to every input. */
const withGradients = (inputs, compute) => ({
  inputs,
  state: {},
  run(tensors) {
    const names = Object.keys(inputs)
    const grads = tf.grads(() => tf.sum(tf.tanh(compute(tensors))))(names.map((name) => tensors[name]))
    return {
      outputs: { value: compute(tensors), ...Object.fromEntries(names.map((name, index) => [name, grads[index]])) }
    }
  }
})

describe.each(Object.keys(OPENERS))('on %s', (name) => {
  let engine
  beforeAll(async () => {
    // Without the test engines, whatever this computer has is tested.
    const opening = OPENERS[name]()
    engine = (await (name === 'cpu' || hasEngines ? opening : opening.catch(() => undefined)))?.engine
  })
  beforeEach((context) => context.skip(!engine, 'the test engines are absent: run npm run test:engines'))

  async function expectAgreement(inputs, compute, seed = 1) {
    const program = withGradients(inputs, compute)
    const values = randomValues(inputs, Random.seeded(seed))
    expectClose(await onEngine(program, values, engine), await onTfjs(program, values))
  }

  test('a recurrent network agrees with tfjs, gradients for its inputs included', () =>
    expectAgreement({ x: [4, 3, 2], weight: [5, 12], bias: [12] }, ({ x, weight, bias }) => {
      let hidden = tf.zeros([3, 3])
      let cell = tf.zeros([3, 3])
      const steps = tf.unstack(x).map((step) => {
        const [input, forget, output, fresh] = tf.split(
          tf.add(tf.matMul(tf.concat([step, hidden], 1), weight), bias),
          4,
          1
        )
        cell = tf.add(tf.mul(tf.sigmoid(forget), cell), tf.mul(tf.sigmoid(input), tf.tanh(fresh)))
        return (hidden = tf.mul(tf.sigmoid(output), tf.tanh(cell)))
      })
      return tf.stack(steps, 1)
    }))

  test('attention with layer normalisation agrees with tfjs', () =>
    expectAgreement({ query: [2, 4, 3], key: [2, 5, 3], content: [2, 3, 5] }, ({ query, key, content }) => {
      const mixed = tf.matMul(tf.softmax(tf.matMul(query, key, false, true)), tf.transpose(content, [0, 2, 1]))
      const { mean, variance } = tf.moments(mixed, -1, true)
      return tf.div(tf.sub(mixed, mean), tf.sqrt(tf.add(variance, 0.1)))
    }))

  test.each([
    ['abs and log', (x) => tf.log(tf.add(tf.abs(x), 1))],
    ['exp and neg', (x) => tf.exp(tf.neg(x))],
    ['softplus and relu', (x) => tf.mul(tf.softplus(x), tf.relu(x))],
    ['tile', (x) => tf.tile(x, [2, 3])],
    [
      'pad and slice',
      (x) =>
        tf.slice(
          tf.pad(x, [
            [1, 2],
            [0, 1]
          ]),
          [0, 1],
          [3, -1]
        )
    ],
    ['constants', (x) => tf.mul(tf.sub(1, x), tf.tensor1d([1, 2, 3]))],
    ['ones that widen the result', (x) => tf.mul(tf.sum(x, 1, true), tf.ones([2, 3]))]
  ])('%s agrees with tfjs', (_, compute) => expectAgreement({ x: [2, 3] }, ({ x }) => compute(x)))

  test('broadcasting and reducing agree with tfjs for any shapes', () => {
    const axes = fc.array(
      fc.record({
        length: fc.integer({ min: 1, max: 4 }),
        inA: fc.boolean(),
        inB: fc.boolean(),
        reduced: fc.boolean()
      }),
      { minLength: 1, maxLength: 4 }
    )
    const property = fc.asyncProperty(
      axes,
      fc.constantFrom('add', 'sub', 'mul'),
      fc.boolean(),
      (dims, op, keepDims) => {
        const shapes = {
          a: dims.map((dim) => (dim.inA ? dim.length : 1)),
          b: dims.slice(1).map((dim) => (dim.inB ? dim.length : 1))
        }
        const reduced = dims.flatMap((dim, axis) => (dim.reduced ? axis : []))
        return expectAgreement(shapes, ({ a, b }) =>
          tf.mean(tf[op](a, b), reduced.length ? reduced : undefined, keepDims)
        )
      }
    )
    return fc.assert(property, { seed: 1, numRuns: 40 })
  })

  test('state is carried between runs, and the arrays written to it are left alone', async () => {
    const counter = await engine.compile({
      inputs: { by: [] },
      state: { total: [2], scale: [2] },
      run: ({ by }, { total, scale }) => ({
        outputs: { before: total },
        state: { total: tf.add(total, tf.mul(by, scale)) }
      })
    })
    const total = Float32Array.of(1, 2)
    counter.write({ total, scale: Float32Array.of(1, 10) })
    await counter.run({ by: Float32Array.of(1) })
    expect(await counter.run({ by: Float32Array.of(2) })).toEqual({ before: Float32Array.of(2, 12) })
    expect(await counter.read(['total'])).toEqual({ total: Float32Array.of(4, 32) })
    expect(total).toEqual(Float32Array.of(1, 2))
  })

  test.each([
    ['tiled, with ragged edges', [2, 70, 33], [2, 33, 130], false, false],
    ['tiled and transposed', [40, 17], [65, 40], true, true],
    ['tiled, with a long shared axis', [3000, 20], [3000, 35], true, false],
    ['with a very long shared axis', [20_000, 3], [20_000, 2], true, false]
  ])('a matrix product, %s', (_, a, b, flipA, flipB) =>
    expectAgreement({ a, b }, (x) => tf.div(tf.matMul(x.a, x.b, flipA, flipB), 40))
  )

  test('products and sums of any size agree with tfjs', () => {
    const side = fc.constantFrom(1, 3, 16, 32, 47, 90, 130)
    const sizes = fc.tuple(fc.constantFrom(1, 3), side, side, fc.constantFrom(1, 17, 150, 700))
    const property = fc.asyncProperty(
      sizes,
      fc.boolean(),
      fc.boolean(),
      ([batch, rows, columns, depth], flipA, flipB) => {
        const a = flipA ? [batch, depth, rows] : [batch, rows, depth]
        const b = flipB ? [batch, columns, depth] : [batch, depth, columns]
        return expectAgreement({ a, b, bias: [b[2]] }, (x) =>
          tf.div(tf.matMul(x.a, tf.relu(tf.add(x.b, x.bias)), flipA, flipB), Math.sqrt(depth))
        )
      }
    )
    return fc.assert(property, { seed: 1, numRuns: 20 })
  })

  test('updates that read one another see the old values', async () => {
    const rotation = await engine.compile({
      inputs: {},
      state: { a: [2, 2], b: [2, 2], c: [2, 2] },
      run: (_, { a, b, c }) => ({
        outputs: { total: tf.sum(a) },
        state: { a: tf.add(b, tf.transpose(a)), b: tf.mul(a, c), c: b }
      })
    })
    rotation.write({
      a: Float32Array.of(1, 2, 3, 4),
      b: Float32Array.of(10, 20, 30, 40),
      c: Float32Array.of(2, 2, 2, 2)
    })
    await rotation.run({})
    expect(Object.values(await rotation.read(['a', 'b', 'c'])).map((values) => [...values])).toEqual([
      [11, 23, 32, 44],
      [2, 4, 6, 8],
      [10, 20, 30, 40]
    ])
  })

  test.each([
    ['default', { edgeContext: 'variable', ownPrices: true }],
    ['paper', {}],
    ['default', { ...BASELINES['adv-alstm'], lags: 2, hidden: 4 }],
    ['default', { ...BASELINES.dtml, lags: 2, hidden: 4 }]
  ])("an optimiser step of the %s preset, variant %#, agrees with tfjs's", async (preset, settings) => {
    const problem = smallProblem(preset, { settings })
    const random = Random.seeded(1)
    const program = stepProgram(problem)
    // Moments that are not zero, or Adam would blow rounding errors up to a whole step.
    const state = mapValues(freshCheckpoint(problem, random).state, (values, name) =>
      values.map((value) => (name.startsWith('adam') ? 1e-3 : value + random.uniform(-0.1, 0.1)))
    )
    const inputs = {
      ...stepInputs(problem, [10, 30, 45, 60], 5, 1, random),
      graphNoise: random.uniforms(problem.fixed.values.free.length)
    }
    const whole = { ...program, run: (...args) => ({ outputs: program.run(...args).state }) }
    const stepper = await engine.compile(program)
    stepper.write({ ...problem.fixed.values, ...state })
    await stepper.run(inputs)
    expectClose(
      await stepper.read(Object.keys(state)),
      await onTfjs(whole, { ...problem.fixed.values, ...state, ...inputs }),
      1e-3
    )
  })
})

test('what cannot be recorded is refused, and the next recording still works', () => {
  const recording = (compute) =>
    record({ inputs: { x: [2, 2] }, state: {}, run: ({ x }) => ({ outputs: { y: compute(x) } }) })
  expect(() => recording(tf.cos)).toThrow(/'Cos' not registered/)
  expect(() => recording((x) => tf.scalar(x.dataSync()[0]))).toThrow(/cannot read the values/)
  expect(recording((x) => tf.add(tf.mul(tf.exp(x), 1), tf.exp(x))).nodes.map(({ op }) => op)).toEqual([
    'input',
    'exp',
    'add'
  ])
})
