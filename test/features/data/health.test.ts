import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { weekdays } from '../../../bench/planted-market.ts'
import { toIsoDate } from '../../../src/main/market/days'
import { useImports } from '../../support/imports'
import { useSandbox } from '../../support/sandbox'

const newDataset = useImports(useSandbox())
const DATES = weekdays(40)
const file = (header, rows, first = 0) => [`date,${header}`, ...rows.map((row, day) => `${DATES[first + day]},${row}`)]
const column = (dataset, name = 'close') => dataset.prices().map((row) => Number(row[name]))
const returnsOf = (dataset, version) =>
  [...dataset.data(version).marketOf(null).returns[0]].map((move) => Number(move.toFixed(6)))

describe('a likely split', () => {
  const SPLIT = file('close,volume', ['100,10', '110,10', '56,20', '70,20'])

  test('is reported, stored as it came, and is no return', async () => {
    const dataset = newDataset()
    expect(await dataset.write('A.csv', SPLIT)).toMatch(
      /A on 2012-01-04 goes from 110.00 to 56.00, which looks like a 2-for-1 split/
    )
    expect(column(dataset)).toEqual([100, 110, 56, 70])
    expect(returnsOf(dataset)).toEqual([NaN, 0.1, NaN, 0.25])
    expect([...dataset.data().marketOf(null).price[0]]).toEqual([100, 110, 112, 140])
  })

  test('once adjusted stays so when the file comes again, and the earlier version stays as it was', async () => {
    const dataset = newDataset()
    await dataset.write('A.csv', SPLIT)
    await dataset.repair({ splits: 'adjust' })
    expect([column(dataset), column(dataset, 'volume')]).toEqual([
      [50, 55, 56, 70],
      [20, 20, 20, 20]
    ])
    for (const again of [SPLIT, SPLIT.toSpliced(1, 1), SPLIT.slice(0, 3)])
      expect(await dataset.write('A.csv', again)).toMatch(/already has all/)
    expect([returnsOf(dataset)[2], returnsOf(dataset, 1)[2]]).toEqual([0.018182, NaN])
  })

  test('is a return once it is kept as real', async () => {
    const dataset = newDataset()
    await dataset.write('A.csv', SPLIT, { splits: 'keep' })
    expect([returnsOf(dataset)[2], dataset.health()]).toEqual([-0.490909, []])
  })

  test.each([
    ['a fall that went on through the day', file('high,low,close', ['101,99,100', '90,48,50', '52,49,51'])],
    ['a split that the adjusted close knows of', file('close,adj_close', ['100,50', '50,50'])],
    ['a fall of a quarter', file('close', [100, 75, 76])]
  ])('is not %s', async (_, rows) => {
    const dataset = newDataset()
    await dataset.write('A.csv', rows)
    expect(dataset.health()).toEqual([])
  })
})

test('a split that was adjusted also applies to older history, unless that comes adjusted', async () => {
  for (const older of [
    ['96,10', '98,10'],
    ['48,20', '49,20']
  ]) {
    const dataset = newDataset()
    await dataset.write('A.csv', file('close,volume', ['100,10', '110,10', '56,20'], 2), { splits: 'adjust' })
    await dataset.write('A.csv', file('close,volume', older))
    expect([column(dataset), column(dataset, 'volume'), dataset.health()]).toEqual([
      [48, 49, 50, 55, 56],
      Array(5).fill(20),
      []
    ])
  }
})

describe('a bad price', () => {
  const HEADER = 'open,high,low,close,adj_close'
  const GOOD = ['10,11,9,10,10', '10,11,9,10.2,10.2', '10,11,9,10.1,10.1', '10,11,9,10.3,10.3']
  const stored = (dataset) =>
    dataset.prices().map((row) =>
      HEADER.split(',')
        .map((name) => row[name])
        .join()
    )

  test.each([
    ['0.1,11,9,10.1,10.1', /opens at 0.1, outside the day's range of 9 to 11/, ',11,9,10.1,10.1'],
    ['10,11,9,101,101', /closes at 101, outside/, null],
    ['10,1010,9,1010,1010', /goes from 10.20 to 1,?010.00 and back to 10.30/, null],
    ['10,1100,9,10.1,10.1', /has 1100 for its high/, '10,,9,10.1,10.1'],
    ['10,11,9,10.1,12', /adjusted close that moves 18% while its close moves −1%/, '10,11,9,10.1,'],
    ['10,11,9,-3,-3', /closes at -3/, null]
  ])('%s is named, and skipping removes only what is wrong, for good', async (row, text, left) => {
    const dataset = newDataset()
    const rows = file(HEADER, GOOD.with(2, row))
    await dataset.write('B.csv', file(HEADER, GOOD))
    await dataset.write('A.csv', rows)
    expect(dataset.health()).toEqual([
      { kind: 'badPrices', ticker: 'A', date: DATES[2], text: expect.stringMatching(text) }
    ])
    await dataset.repair({ badPrices: 'skip' })
    expect(stored(dataset)).toEqual([...GOOD.with(2, left).filter(Boolean), ...GOOD])
    expect(await dataset.write('A.csv', rows)).toMatch(/already has all/)
  })

  test('that is kept as real is a move there and back', async () => {
    const dataset = newDataset()
    await dataset.write('A.csv', file('close', [10, 10.1, 20.2, 10.1]), { badPrices: 'keep' })
    expect([returnsOf(dataset), dataset.health()]).toEqual([[NaN, 0.01, 1, -0.5], []])
  })
})

test('gaps, stale prices and crossed ranges are listed, and repaired one at a time', async () => {
  const dataset = newDataset()
  await dataset.write(
    'A.csv',
    file('high,low,close', ['9,11,10', '9,12,10.5', ...Array(6).fill('11,11,11'), '13,11,12'])
  )
  await dataset.write('B.csv', file('close', [5, 5.1, '', '', 5.2, 5.1, 5, 5.1, 5]))
  const listed = () => dataset.health().map(({ kind, ticker, date }) => `${kind} ${ticker} ${date.slice(5)}`)
  expect(listed()).toEqual(['highBelowLow A 01-02', 'highBelowLow A 01-03', 'stale A 01-05', 'gap B 01-04'])
  expect(dataset.data().marketOf(null).high[0][0]).toBeNaN()

  await dataset.repair({ highBelowLow: 'swap', ticker: 'A', date: DATES[1] })
  expect(column(dataset, 'high').slice(0, 2)).toEqual([9, 12])
  await dataset.repair({ highBelowLow: 'skip', stale: 'skip' })
  expect(column(dataset).slice(0, 3)).toEqual([10.5, 11, 12])
  expect(listed()).toEqual(['missingSession new-york 01-05', 'gap A 01-06', 'gap B 01-04'])
})

describe('a later file', () => {
  test.each([
    ['adds days', [48, 52, 56], 2, [40, 44, 48, 52, 56]],
    ['corrects one price', [47, 52], 2, [40, 44, 47, 52]],
    ["corrects the last day's price", [51, 53], 3, [40, 44, 48, 51, 53]],
    ['brings a split', [24, 26, 28], 2, [20, 22, 24, 26, 28]],
    ['brings a split, overlapping by a day', [26, 28], 3, [20, 22, 24, 26, 28]],
    ['corrects a price that looked like a split', [44, 48, 52], 1, [40, 44, 48, 52], [40, 22, 48, 52]],
    ['has one wrong price on the day in common', [104, 53, 54], 3, [40, 44, 48, 104, 53, 54]],
    ['is from before a split', [80, 88], 0, [40, 44, 48, 52]]
  ])('%s', async (_, closes, first, expected, stored = [40, 44, 48, 52]) => {
    const dataset = newDataset()
    await dataset.write('A.csv', file('close', stored))
    await dataset.write('A.csv', file('close', closes, first))
    expect(column(dataset)).toEqual(expected)
    expect([...dataset.data(1).marketOf(null).close[0]]).toEqual(stored)
  })

  test('keeps the columns that it lacks', async () => {
    const dataset = newDataset()
    await dataset.write('A.csv', file('open,close', ['9,10.004']))
    await dataset.write('A.csv', file('close', [10]))
    expect(dataset.prices()).toMatchObject([{ open: '9', close: '10' }])
  })

  test('brings a dividend with a corrected close, or rescales closes alone', async () => {
    const dataset = newDataset()
    await dataset.write('A.csv', file('open,close,adj_close', ['100,100,100', '101,102,102']))
    await dataset.write('A.csv', file('open,close,adj_close', ['101,104,98.8', '99,99,99'], 1))
    expect([column(dataset), column(dataset, 'adj_close')]).toEqual([
      [100, 104, 99],
      [95, 98.8, 99]
    ])
    await dataset.write('A.csv', file('close', [90, 93.6, 89.1]))
    expect(column(dataset, 'open')).toEqual([90, 90.9, 89.1])
  })

  test('changes no return, whatever the dividend and the overlap', () =>
    fc.assert(
      fc.asyncProperty(fc.integer({ min: 80, max: 99 }), fc.integer({ min: 0, max: 5 }), async (percent, first) => {
        const dataset = newDataset()
        const closes = [50, 51, 49, 52, 53, 50, 54, 55]
        const rows = (factor) => closes.map((close) => `${close},${(close * factor) / 100}`)
        await dataset.write('A.csv', file('close,adj_close', rows(100).slice(0, 6)))
        await dataset.write('A.csv', file('close,adj_close', rows(percent).slice(first), first))
        expect(column(dataset)).toEqual(closes)
        expect(returnsOf(dataset)).toEqual(closes.map((close, day) => Number((close / closes[day - 1] - 1).toFixed(6))))
      }),
      { seed: 1, numRuns: 25 }
    ))
})

test('a headline counts for the same session in a list and in a chart, whether its midnight is a time or only a date', async () => {
  const dataset = newDataset()
  await dataset.write('A.csv', file('close', [10, 11, 10, 11]))
  const moments = ['2012-01-03', '2012-01-02T19:00:00-05:00', '2012-01-03T15:00:00Z', '2012-01-04T22:00:00Z']
  await dataset.write('news.csv', ['date,ticker,headline', ...moments.map((moment, at) => `${moment},A,Item ${at}`)])
  const sessions = ['2012-01-03', '2012-01-03', '2012-01-04', '2012-01-05']
  expect(
    dataset
      .news()
      .map(({ session }) => session)
      .sort()
  ).toEqual(sessions)
  expect(dataset.data().newsSessions('A').map(toIsoDate).sort()).toEqual(sessions)
})
