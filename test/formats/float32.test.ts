import fc from 'fast-check'
import { expect, test } from 'vitest'
import { float32 } from '../../src/main/formats/csv'

test('an exported float32 reads back exactly, from nine digits at most', () => {
  const values = fc.oneof(
    fc.float({ noNaN: true, noDefaultInfinity: true }).filter(Boolean),
    fc.integer({ min: -1e9, max: 1e9 }).map((whole) => Math.fround(whole / 1e8))
  )
  const property = fc.property(values, (value) => {
    const short = float32(value)
    expect(Math.fround(short)).toBe(value)
    expect(Number(short.toPrecision(9))).toBe(short)
  })
  fc.assert(property, { seed: 1, numRuns: 5000 })
})

test.each([0, 1, 0.1, -0.7, 0.001, 1.5e-9, 3e-30, 123456.7, 2.5e12, NaN])('%d is exported as it was typed', (typed) =>
  expect(float32(Math.fround(typed))).toBe(typed)
)
