import { expect, test } from 'vitest'
import { standardise, standardiseTensor } from '../../src/main/dataset/scaling'
import { onEngine } from '../support/engines'

test('values are standardised alike as numbers and inside a program: clipped, and zero where nothing varied', async () => {
  // [feature][stock]
  const scale = [
    [
      { mean: 1, deviation: 2 },
      { mean: -1, deviation: 0.5 }
    ],
    [
      { mean: 3, deviation: 0 },
      { mean: NaN, deviation: NaN }
    ]
  ]
  // [stock, day, feature]
  const raw = Float32Array.of(4, 9, 100, 3, 0, 7, -100, 0)
  const expected = [1.5, 0, 8, 0, 2, 0, -8, 0]
  const program = {
    inputs: { raw: [2, 2, 2] },
    state: {},
    run: (inputs) => ({ outputs: { scores: standardiseTensor(inputs.raw, scale) } })
  }
  expect(Array.from(raw, (value, at) => standardise(value, scale[at % 2][Math.floor(at / 4)]))).toEqual(expected)
  expect([...(await onEngine(program, { raw })).scores]).toEqual(expected)
})
