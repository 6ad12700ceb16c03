import '@tensorflow/tfjs-backend-cpu'
import * as tf from '@tensorflow/tfjs-core'
import { mapValues } from 'es-toolkit'
import { expect } from 'vitest'
import { cpuEngine } from '../../src/main/engine/cpu'
import { sizeOf } from '../../src/main/numerics/program'

tf.env().set('PROD', true)

/** Runs a program once on the product's engine. `values` holds its inputs and its state. */
export async function onEngine(program, values, engine = cpuEngine) {
  const executable = await engine.compile(program)
  executable.write(mapValues(program.state, (_, name) => values[name]))
  const outputs = await executable.run(mapValues(program.inputs, (_, name) => values[name]))
  await executable.dispose()
  return outputs
}

/** The same on tfjs's own backend, with nothing recorded. */
export async function onTfjs(program, values) {
  await tf.setBackend('cpu')
  const tensors = (shapes) => mapValues(shapes, (shape, name) => tf.tensor(values[name], shape))
  return mapValues(program.run(tensors(program.inputs), tensors(program.state)).outputs, (tensor) => tensor.dataSync())
}

export const randomValues = (shapes, random) => mapValues(shapes, (shape) => random.uniforms(sizeOf(shape), -1, 1))

const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0)

/** Each array has to agree to a share of its own largest value. */
export function expectClose(actual, expected, tolerance = 1e-4) {
  expect(Object.keys(actual).sort()).toEqual(Object.keys(expected).sort())
  for (const name of Object.keys(expected)) {
    expect(actual[name].length, name).toBe(expected[name].length)
    const scale = largest(expected[name])
    const gap = largest(Array.from(expected[name], (value, index) => value - actual[name][index]))
    expect(gap, name).toBeLessThanOrEqual(tolerance * scale + 1e-6)
  }
}
