import { range } from 'es-toolkit'
import { describe, expect, test } from 'vitest'
import { useImports } from '../support/imports'
import { useSandbox } from '../support/sandbox'

const newDataset = useImports(useSandbox())

/** Day 0 is a Monday. */
const dateOf = (day) => new Date(Date.UTC(2024, 2, 4 + day)).toISOString().slice(0, 10)
const WEEKDAYS = range(21).filter((day) => day % 7 < 5)
const rowsOf = (ticker, days) => days.map((day) => `${dateOf(day)},${ticker},${50 + (day % 4)}`)
const HEADER = 'date,ticker,close'
const closesOf = (dataset) => dataset.prices().map(({ ticker, date, close }) => `${ticker} ${date.slice(5)} ${close}`)
const kindsOf = (dataset) => Object.fromEntries(dataset.data().stocks.map(({ ticker, kind }) => [ticker, kind]))
async function read(name, content, options) {
  const dataset = newDataset()
  return { ...dataset, notes: await dataset.write(name, content, options) }
}

describe('one bad value never blocks a file', () => {
  test.each([
    ['2024-04-01,A,-31.2', 16, /at or below zero.*A on 2024-04-01/],
    ['2024-04-01,A,0', 16, /at or below zero.*A on 2024-04-01/],
    ['2024-04-01,A,#VALUE!', 15, /Values skipped as unreadable: 1 \(a.csv, line 17: "#VALUE!"/],
    ['2024-02-30,A,50', 15, /Rows skipped as unreadable: 1 \(a.csv, line 17: "2024-02-30"/],
    ['2024-04-01,,50', 15, /Rows skipped as unreadable: 1 \(a.csv, line 17: the ticker is empty/]
  ])('%s', async (row, count, note) => {
    const dataset = await read('a.csv', [HEADER, ...rowsOf('A', WEEKDAYS), row])
    expect(dataset.notes).toMatch(note)
    expect(dataset.prices()).toHaveLength(count)
  })

  test('but a column that is misread does', () =>
    expect(read('a.csv', [`${HEADER},volume`, ...rowsOf('A', WEEKDAYS).map((row) => `${row},high`)])).rejects.toThrow(
      /line 2: "high" under volume/
    ))
})

describe('bars that are not daily', () => {
  test.each([
    ['weekly', [4, 11, 18, 24, 32, 39, 46, 53]],
    ['monthly', [0, 28, 58, 91, 119, 150]]
  ])('are refused as %s', (spacing, days) =>
    expect(read('a.csv', [HEADER, ...rowsOf('A', days)])).rejects.toThrow(`a.csv holds ${spacing} bars`)
  )

  test.each([
    ['a sparse stock among others', [...rowsOf('A', WEEKDAYS), ...rowsOf('B', range(0, 35, 7))]],
    ['a stock that seldom trades', rowsOf('A', [0, 4, 15, 24, 29, 42, 46])],
    ['a few updates', rowsOf('A', [0, 7, 14])]
  ])('%s is daily', async (_, rows) =>
    expect((await read('a.csv', [HEADER, ...rows])).prices()).toHaveLength(rows.length)
  )
})

describe("a series' kind", () => {
  const DRIVERS = {
    '^N225': 'index',
    'CL=F': 'commodity',
    'EURUSD=X': 'currency',
    'BTC-USD': 'currency',
    'DX-Y.NYB': 'index',
    'SPX Index': 'index'
  }
  const names = Object.keys(DRIVERS)
  const expected = Object.fromEntries(Object.entries(DRIVERS).map(([name, kind]) => [name.toUpperCase(), kind]))

  test('is in its ticker, wherever that stands', async () => {
    expect(kindsOf(await read('a.csv', [HEADER, ...names.flatMap((name) => rowsOf(name, [0]))]))).toEqual(expected)
    expect(kindsOf(await read('a.csv', [`Date,${names}`, '2024-03-04,1,2,3,4,5,6']))).toEqual(expected)
    const files = newDataset()
    for (const name of names) await files.write(`${name}.csv`, ['Date,Close', '2024-03-04,1'])
    expect(kindsOf(files)).toEqual(expected)
  })

  test("is in FRED's heading", async () => {
    const dataset = await read('fredgraph.csv', [
      'observation_date,DGS10',
      '2024-03-04,-0.25',
      '2024-03-05,.',
      '2024-03-06,0.00'
    ])
    expect([closesOf(dataset), kindsOf(dataset)]).toEqual([['DGS10 03-04 -0.25', 'DGS10 03-06 0'], { DGS10: 'rate' }])
  })

  test('comes from a list or from the user, and holds over updates', async () => {
    const dataset = await read('a.csv', [HEADER, ...['A', 'B', 'C.XYZ'].flatMap((name) => rowsOf(name, [0]))], {
      kinds: { 'c.xyz': 'rate' }
    })
    await dataset.write('list.csv', ['ticker,kind', 'A,Futures'])
    await dataset.add([], { kinds: { B: 'index' } })
    await dataset.write('a.csv', [HEADER, ...rowsOf('B', [1])])
    expect(kindsOf(dataset)).toEqual({ A: 'commodity', B: 'index', 'C.XYZ': 'rate' })
    expect(dataset.data(2).stocks[1].kind).toBe('stock')
    await expect(dataset.add([], { kinds: { D: 'index' } })).rejects.toThrow(/have D/)
  })

  test('is a currency where it alone trades every day', async () => {
    const coin = rowsOf('COIN', range(21))
    const dataset = await read('a.csv', [HEADER, ...rowsOf('A', [...WEEKDAYS, 5])])
    expect((await dataset.preview('b.csv', [HEADER, ...coin])).destinations).toMatchObject([{ kind: 'currency' }])
    expect(kindsOf(await read('a.csv', [HEADER, ...coin, ...rowsOf('A', range(21))]))).toEqual({
      A: 'stock',
      COIN: 'stock'
    })
  })
})

describe('vendors', () => {
  test('Polygon: T beside t, and tickers that differ by case', async () => {
    const results = ['ACPB', 'ACpB'].map((T, at) => ({ T, v: 9, o: 1, c: 2 + at, h: 4, l: 1, t: 1709586000000, n: 3 }))
    expect(closesOf(await read('a.json', JSON.stringify({ results })))).toEqual(['AC-PB 03-04 3', 'ACPB 03-04 2'])
  })

  test('single capitals stay tickers', async () =>
    expect((await read('a.csv', ['Date,T,O,H,L,C', '2024-03-04,1,2,3,4,5'])).prices()).toHaveLength(5))

  test.each([
    ['SYMBOL,SERIES,CLOSE,LAST,TOTTRDQTY,TIMESTAMP,', 'ACME,$,#,9,70,04-MAR-2024,'],
    ['SYMBOL, SERIES, DATE1, PREV_CLOSE, LAST_PRICE, CLOSE_PRICE, TTL_TRD_QNTY', 'ACME, $, 04-Mar-2024, 8, 9, #, 70'],
    ['TradDt,BizDt,TckrSymb,SctySrs,ClsPric,LastPric,TtlTradgVol', '2024-03-04,2024-03-04,ACME,$,#,9,70']
  ])("the NSE's %s", async (header, row) => {
    const rows = ['BL', 'EQ', 'N1'].map((series, at) => row.replace('$', series).replace('#', `1${at}`))
    const dataset = await read('a.csv', [header, ...rows])
    expect(dataset.prices()).toMatchObject([{ date: '2024-03-04', ticker: 'ACME', close: '11', volume: '70' }])
    expect(dataset.data().stocks[0].exchange).toBe('mumbai')
  })

  test("companies' names as headings find their stocks", async () => {
    const dataset = await read('list.csv', ['ticker,company', 'ACME,Acme Foods Inc.'])
    const wide = ['Date,Acme Foods,Bolt Holding N.V.,Orlex.com Inc', '2024-03-04,1,2,3']
    await dataset.write('a.csv', wide)
    expect(closesOf(dataset)).toEqual(['ACME 03-04 1', 'BOLT HOLDING N.V 03-04 2', 'ORLEX.COM INC 03-04 3'])
    expect(dataset.data().stocks[1]).toMatchObject({ company: 'Bolt Holding N.V.', exchange: 'new-york' })
    expect(await dataset.write('a.csv', wide)).toMatch(/already has all/)
  })

  test.each([
    [['Tag;Anfang;Oben;Unten;Ende', '2024-03-04;20,5;20,9;20,1;20,6']],
    [['Date,Net Change,Daily Return', '2024-03-04,1,2']]
  ])('unknown measures are no stocks: %j', (lines) =>
    expect(read('a.csv', lines)).rejects.toMatchObject({ option: 'columns' })
  )
})
