import * as tf from '@tensorflow/tfjs-core'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cpuEngine } from '../../src/main/engine/cpu'
import { record } from '../../src/main/engine/recorder'
import { Random } from '../../src/main/market/random'
import { expectClose, onEngine, onTfjs, randomValues } from '../support/engines'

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

async function expectAgreement(inputs, compute, seed = 1) {
  const [program, values] = [withGradients(inputs, compute), randomValues(inputs, Random.seeded(seed))]
  expectClose(await onEngine(program, values), await onTfjs(program, values))
}

test('a recurrent network agrees with tfjs, gradients for its inputs included', () =>
  expectAgreement({ x: [4, 3, 2], weight: [5, 12], bias: [12] }, ({ x, weight, bias }) => {
    let [hidden, cell] = [tf.zeros([3, 3]), tf.zeros([3, 3])]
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
    fc.record({ length: fc.integer({ min: 1, max: 4 }), inA: fc.boolean(), inB: fc.boolean(), reduced: fc.boolean() }),
    { minLength: 1, maxLength: 4 }
  )
  const property = fc.asyncProperty(axes, fc.constantFrom('add', 'sub', 'mul'), fc.boolean(), (dims, op, keepDims) => {
    const shapes = {
      a: dims.map((dim) => (dim.inA ? dim.length : 1)),
      b: dims.slice(1).map((dim) => (dim.inB ? dim.length : 1))
    }
    const reduced = dims.flatMap((dim, axis) => (dim.reduced ? axis : []))
    return expectAgreement(shapes, ({ a, b }) => tf.mean(tf[op](a, b), reduced.length ? reduced : undefined, keepDims))
  })
  return fc.assert(property, { seed: 1, numRuns: 40 })
})

test('state is carried between runs, and the arrays written to it are left alone', async () => {
  const counter = await cpuEngine.compile({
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
