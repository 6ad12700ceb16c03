import { range } from 'es-toolkit'
import { describe, expect, test } from 'vitest'
import { useImports } from '../support/imports'
import { useSandbox } from '../support/sandbox'

const newDataset = useImports(useSandbox())

const DATES = [4, 5, 6, 7, 8, 11].map((day) => `2024-03-${String(day).padStart(2, '0')}`)
/** A dividend of 5 on the third day, and a 2-for-1 split on the fifth. */
const CLOSES = [100, 102, 95, 96, 49, 50]
const RETURNS = [102 / 100, 100 / 102, 96 / 95, 98 / 96, 50 / 49].map((growth) => growth - 1)
const dividend = (day) => (day === 2 ? 5 : 0)
const split = (day) => (day === 4 ? 2 : 1)
/** As a download that ends on `last` has them. */
const laterSplits = (day, last) => (day < 4 && last >= 4 ? 2 : 1)
const laterDividends = (day, last) => (day < 2 && last >= 2 ? 100 / 95 : 1)
const adjusted = (day, last) => CLOSES[day] / laterSplits(day, last) / laterDividends(day, last)

const LAYOUTS = {
  "CRSP's returns": ['PERMNO,date,PRC,RET', (day) => [7, DATES[day], CLOSES[day], RETURNS[day - 1]?.toFixed(6) ?? 'C']],
  "CRSP's newer returns": ['DlyCalDt,DlyPrc,DlyRet', (day) => [DATES[day], CLOSES[day], RETURNS[day - 1] ?? '']],
  'dividends and splits': [
    'date,close,divCash,splitFactor',
    (day) => [DATES[day], CLOSES[day], dividend(day), split(day)]
  ],
  'splits as text': [
    'date,close,dividend,split',
    (day) => [DATES[day], CLOSES[day], dividend(day), day === 4 ? '2:1' : '']
  ],
  "Tushare's factor": [
    'ts_code,trade_date,close,adj_factor',
    (day) => ['000042.SZ', DATES[day], CLOSES[day], (3 * adjusted(day, 5)) / CLOSES[day]]
  ],
  "Compustat's factors": [
    'gvkey,iid,datadate,tic,ajexdi,prccd,trfd',
    (day) => ['001234', '01', DATES[day], 'ACME', laterSplits(day, 5), CLOSES[day], day < 2 ? 1.9 : 2]
  ],
  "Tiingo's adjusted close": [
    'date,close,adjClose,divCash,splitFactor',
    (day, last) => [DATES[day], CLOSES[day], adjusted(day, last), dividend(day), split(day)]
  ],
  "yfinance's adjusted history": [
    'Date,Open,Close,Dividends,Stock Splits',
    (day, last) => [
      DATES[day],
      adjusted(day, last),
      adjusted(day, last),
      dividend(day) / laterSplits(day, last),
      day === 4 ? 2 : 0
    ]
  ],
  "yfinance's history with both closes": [
    'Date,Close,Adj Close,Dividends,Stock Splits',
    (day, last) => [
      DATES[day],
      CLOSES[day] / laterSplits(day, last),
      adjusted(day, last),
      dividend(day) / laterSplits(day, last),
      day === 4 ? 2 : 0
    ]
  ]
}

/** Each file's first and last day, and the day on which it was downloaded. */
const DELIVERIES = {
  'one file': [[0, 5]],
  'a day at a time': range(6).map((day) => [day, day]),
  'updates that begin with an action': [
    [0, 1],
    [2, 3],
    [4, 5]
  ],
  'updates that end with one': [
    [0, 0],
    [1, 2],
    [3, 4],
    [5, 5]
  ],
  'updates that overlap': [
    [0, 1],
    [1, 3],
    [2, 4],
    [4, 5]
  ],
  'older history later': [
    [4, 5],
    [2, 3, 5],
    [0, 1, 5]
  ],
  'older history that overlaps': [
    [2, 5],
    [0, 2, 5]
  ]
}

function returnsOf(dataset) {
  const prices = dataset.prices().map((bar) => Number(bar.adj_close || bar.close))
  return prices.slice(1).map((price, before) => price / prices[before] - 1)
}
const nearly = (returns) => returns.map((each) => expect.closeTo(each, 4))

describe.each(Object.entries(LAYOUTS))('%s', (_, [header, rowOf]) => {
  test.each(Object.entries(DELIVERIES))("give a holder's returns from %s", async (_, files) => {
    const dataset = newDataset()
    const add = ([from, to, last = to]) =>
      dataset.write('ACME.csv', [header, ...range(from, to + 1).map((day) => rowOf(day, last).join())])
    for (const file of files) await add(file)
    expect(returnsOf(dataset)).toEqual(nearly(RETURNS))
    expect(await add(files.at(-1))).toMatch(/already has all/)
  })
})

describe('a corporate action', () => {
  async function read(...files) {
    const dataset = newDataset()
    let notes
    for (const lines of files) notes = await dataset.write('ACME.csv', lines)
    return { dataset, notes, returns: returnsOf(dataset) }
  }

  test("is in J-Quants' factor, in both its layouts", async () => {
    for (const header of ['Date,Code,Close,Volume,AdjustmentFactor', 'Date,Code,C,Vo,AdjFactor']) {
      const { dataset, returns } = await read(
        [header, '2024-03-04,99810,100,5,1'],
        [header, '2024-03-05,99810,51,9,0.5']
      )
      expect(returns).toEqual(nearly([0.02]))
      expect(dataset.data().stocks).toMatchObject([{ ticker: '9981', exchange: 'tokyo' }])
    }
  })

  test('is not made up where a later download starts its factor afresh', async () => {
    const header = 'date,PRC,CFACPR'
    const { returns } = await read([header, '20240304,100,1'], [header, '20240305,101,2', '20240306,50.5,1'])
    expect(returns).toEqual(nearly([0.01, 0]))
  })

  test('is not made up from a return across a missing day', async () => {
    const { returns } = await read(['date,PRC,RET', '20240304,100,0.01', '20240306,110,0.02'])
    expect(returns).toEqual(nearly([0.1]))
  })

  test('counts for each of the rows that repeat its day, and on a day with no price', async () => {
    const rows = ['20240304,100,', '20240305,97,1', '20240305,97,2', '20240306,,7', '20240307,90,']
    expect((await read(['date,PRC,DIVAMT', ...rows])).returns).toEqual(nearly([0, 0]))
  })

  test('that the closes allow for already is left out, with a note', async () => {
    const { returns, notes } = await read(['date,close,split ratio', '2024-03-04,50,1', '2024-03-05,51,2'])
    expect(returns).toEqual(nearly([0.02]))
    expect(notes).toMatch(/closes do not show them: 1 \(ACME on 2024-03-05/)
  })

  test("is no yearly dividend on every row, nor a model's split", async () => {
    const { returns } = await read([
      'date,close,dividend,split',
      ...DATES.slice(0, 3).map((date) => `${date},50,2,train`)
    ])
    expect(returns).toEqual([0, 0])
  })

  test('in an unknown column gets a note, and can be named', async () => {
    const lines = ['date,close,Dividende', '2024-03-04,100,', '2024-03-05,98,2']
    const { dataset, notes } = await read(lines)
    expect(notes).toMatch(/look like adjustments and are not used: 1 \(Dividende in ACME.csv/)
    await dataset.write('ACME.csv', lines, { columns: { Dividende: 'dividend' } })
    expect(returnsOf(dataset)).toEqual(nearly([0]))
  })

  const CRSP = ['PERMNO,date,TICKER,PRC,DLSTCD,DLRET', '7,20240304,ACME,50,,']
  test.each([
    ['on a row with no price', [[...CRSP, '7,20240305,ACME,,574,-0.9']], '5'],
    ['in brackets', [[...CRSP, '7,20240305,ACME,,574,(0.9)']], '5'],
    ['in percent', [[...CRSP, '7,20240305,ACME,,574,-90%']], '5'],
    ['that is a total loss', [[...CRSP, '7,20240305,,,574,-1']], '0'],
    ['on the last price', [[...CRSP, '7,20240305,ACME,40,233,0.1']], '44'],
    ['alone in an update', [CRSP, [CRSP[0], '7,20240305,,,574,-0.9']], '5'],
    ['that is unknown', [[...CRSP, '7,20240305,ACME,,574,S']], '50'],
    [
      "in CRSP's newer files",
      [['PERMNO,DlyCalDt,Ticker,DlyPrc,DlyRet,DlyDelFlg', '7,20240304,ACME,50,0,N', '7,20240305,,0,-0.5,Y']],
      '25'
    ]
  ])('a delisting return %s is the last close', async (_, files, close) => {
    const { dataset, notes } = await read(...files, files.at(-1))
    expect(notes).toMatch(/already has all/)
    expect(dataset.prices()).toMatchObject([{ close: '50' }, { date: '2024-03-05', ticker: 'ACME', close }])
    expect(dataset.data().stocks).toMatchObject([{ delistedOn: '2024-03-05' }])
  })

  test('a stock that trades again, or is marked as active, is not delisted', async () => {
    const { dataset } = await read([...CRSP, '7,20240305,ACME,50,500,0'], [CRSP[0], '7,20240306,ACME,51,100,A'])
    expect(dataset.data().stocks).toMatchObject([{ delistedOn: null }])
  })
})

test('a small split that the closes allow for already is not counted again', async () => {
  const dataset = newDataset()
  const rows = [100, 101, 100, 102].map((close, day) => `${DATES[day]},${close},${day === 2 ? 1.1 : 1}`)
  await dataset.write('A.csv', ['date,close,Split Ratio', ...rows])
  expect(dataset.data().marketOf(null).returns[0][2]).toBeCloseTo(100 / 101 - 1, 10)
})
