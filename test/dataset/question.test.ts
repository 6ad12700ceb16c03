import { expect, test } from 'vitest'
import { sessionFinder } from '../../src/main/dataset/question'
import { fromIsoDate, toIsoDate } from '../../src/main/market/days'

function sessionOf(exchange, pricedDay, moment, times) {
  const find = sessionFinder(exchange, [fromIsoDate(pricedDay)], times)
  return toIsoDate(find({ publishedAt: Date.parse(moment), timeKnown: true }))
}

test.each([
  ['riyadh', '2024-03-07', '2024-03-07T18:00:00Z', '2024-03-10'],
  ['london', '2024-12-24', '2024-12-24T18:00:00Z', '2024-12-27'],
  ['london', '2025-02-03', '2024-12-24T18:00:00Z', '2024-12-27']
])(
  "in %s with prices for %s, news of %s belongs to the exchange's next session",
  (exchange, priced, moment, session) => {
    expect(sessionOf(exchange, priced, moment)).toBe(session)
  }
)

test('a version from before format 5 still takes every weekday beyond its prices for a session', () => {
  expect(sessionOf('london', '2024-12-24', '2024-12-24T18:00:00Z', null)).toBe('2024-12-25')
})
