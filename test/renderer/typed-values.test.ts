import { expect, test } from 'vitest'
import { anyRefused, readDate, readNumber } from '../../src/renderer/shared/typed-values'

const SENTIMENT = { min: -1, max: 1 }
const CONFIDENCE = { min: 50, max: 99.9, unit: '%' }

test.each([
  ['-0,8', SENTIMENT, -0.8],
  [' −.8 ', SENTIMENT, -0.8],
  ['0,125', SENTIMENT, 0.125],
  ['80 %', CONFIDENCE, 80],
  ['2,000', { whole: true }, 2000],
  ['1,234.5', {}, 1234.5],
  ['1.250', {}, 1.25],
  ['', { optional: true }, null]
])('"%s" is read as it was meant', (text, limits, value) => expect(readNumber(text, limits)).toEqual({ value }))

test.each([
  ['5', SENTIMENT, 'Type a number from -1 to 1.'],
  ['', SENTIMENT, 'Type a number from -1 to 1.'],
  ['0.8', CONFIDENCE, 'Type a percentage from 50 to 99.9.'],
  ['2.5', { whole: true, min: 1 }, 'Type a whole number, 1 or more.'],
  ['1,250', {}, 'Type 1250 or 1.25.'],
  ['2.000', { whole: true }, 'Type 2000 or 2.'],
  ['0x10', { optional: true }, 'Type a number.'],
  ['1e999', {}, 'Type a number.']
])('"%s" is refused', (text, limits, problem) => expect(readNumber(text, limits)).toEqual({ value: NaN, problem }))

test('a date is read with its year first, or refused', () => {
  for (const text of ['2024/05/01', '2024-5-1', '2024.05.01', '20240501'])
    expect(readDate(text)).toEqual({ value: '2024-05-01' })
  for (const text of ['01/05/2024', '2023-02-29', '2024-13-01', '2024-05', 'May'])
    expect(anyRefused(readDate(text).value)).toBe(true)
  expect(readDate(' ')).toEqual({ value: null })
})
