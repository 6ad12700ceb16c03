import { expect, test } from 'vitest'
import firstClosingTimes from '../../resources/first-closing-times.json'
import { CALENDARS } from '../../src/main/market/calendars'
import { fromIsoDate, toIsoDate } from '../../src/main/market/days'
import { EXCHANGES } from '../../src/main/market/exchanges'
import { missingSessionsIn } from '../../src/main/market/health'
import { nextSession } from '../../src/main/market/holidays'
import { closeOf } from '../../src/main/market/sessions'

test('every exchange has a calendar and suffixes of its own, and those that workspaces name are still there', () => {
  expect(Object.keys(CALENDARS)).toEqual(Object.keys(EXCHANGES))
  expect(Object.keys(EXCHANGES)).toEqual(expect.arrayContaining(Object.keys(firstClosingTimes)))
  const suffixes = Object.values(EXCHANGES).flatMap((exchange) => exchange.suffixes)
  expect(new Set(suffixes).size).toBe(suffixes.length)
  for (const exchange of Object.keys(EXCHANGES)) expect(closeOf(exchange, fromIsoDate('2024-06-03'))).toBeGreaterThan(0)
})

test.each([
  ['tokyo', '2024-11-01T15:00+09:00'],
  ['tokyo', '2024-11-05T15:30+09:00'],
  ['tokyo', '2060-06-01T15:30+09:00'],
  ['tokyo', '1980-06-02T15:00+09:00'],
  ['seoul', '2016-07-29T15:00+09:00'],
  ['seoul', '2016-08-01T15:30+09:00'],
  ['taipei', '2024-03-13T13:30+08:00'],
  ['london', '2022-12-23T12:30Z'],
  ['new-york', '2013-07-03T13:00-04:00']
])('%s closes at %s', (exchange, moment) => {
  expect(closeOf(exchange, fromIsoDate(moment.slice(0, 10)))).toBe(Date.parse(moment))
})

test.each([
  [['tokyo'], '2024-05-02', '2024-05-07'],
  [['tokyo', 'london'], '2024-05-02', '2024-05-03'],
  [['shanghai'], '2024-09-30', '2024-10-08'],
  [['riyadh'], '2024-03-07', '2024-03-10'],
  [['new-york'], '2060-06-04', '2060-06-07']
])('the session of %s after %s is %s', (exchanges, last, next) => {
  const stocks = exchanges.map((exchange) => ({ kind: 'stock', exchange }))
  expect(toIsoDate(nextSession({ stocks, days: [fromIsoDate(last)] }))).toBe(next)
})

test('weekly prices are one finding, not one a week', () => {
  const fridays = Array.from({ length: 30 }, (_, week) => fromIsoDate('2023-05-05') + 7 * week)
  expect(missingSessionsIn('new-york', fridays)).toMatchObject([{ date: '2023-05-08' }])
})
