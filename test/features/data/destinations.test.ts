import { range } from 'es-toolkit'
import { describe, expect, test } from 'vitest'
import { useImports } from '../../support/imports'
import { useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const newDataset = useImports(sandbox)

const DAYS = [4, 5, 6, 7, 8, 11, 12, 13, 14, 15, 18, 19].map((day) => `2024-03-${String(day).padStart(2, '0')}`)
/** The closes of made-up company 1, 2, … on some of the days. */
const closes = (company, from, to, scale = 1) => [
  'Date,Close',
  ...range(from, to).map((day) => `${DAYS[day]},${(scale * (50 + 2 * Math.sin(company * day + company))).toFixed(2)}`)
]
const asks = (option) => expect.objectContaining({ option })
const exchangesOf = (dataset) => Object.fromEntries(dataset.data().stocks.map((each) => [each.ticker, each.exchange]))
const pricesOf = (...tickers) => ['date,ticker,close', ...tickers.map((ticker) => `2024-03-04,${ticker},10`)]
const newsOf = (...tickers) => [
  'published,ticker,headline',
  ...tickers.map((each) => `2024-03-04T12:00:00Z,${each},Up`)
]

describe("one stock's prices never replace another's unasked", () => {
  test.each([
    ['on the same days', 'HistoricalData.csv', { HistoricalData: 'ACME' }, [0, 8]],
    ['on one of them', 'HistoricalData.csv', { HistoricalData: 'ACME' }, [7, 9]],
    ['on later days', 'HistoricalData.csv', { HistoricalData: 'ACME' }, [8, 12]],
    ['under a name that no vendor uses', 'table.csv', { table: 'ACME' }, [8, 12]],
    ['with no ticker typed', 'HistoricalData.csv', undefined, [8, 12]]
  ])('%s', async (_, file, map, [from, to]) => {
    const dataset = newDataset()
    await dataset.write(file, closes(1, 0, 8), { map })
    const before = dataset.prices()
    await expect(dataset.write(file, closes(2, from, to))).rejects.toEqual(asks('map'))
    await dataset.write(file, closes(2, from, to), { map: { [file.slice(0, -4)]: 'ZED' } })
    expect(dataset.prices().filter(({ ticker }) => ticker !== 'ZED')).toEqual(before)
    expect(dataset.prices()).toHaveLength(8 + to - from)
  })

  test('a typed ticker holds for a file that repeats its prices, even rescaled', async () => {
    const dataset = newDataset()
    await dataset.write('HistoricalData.csv', closes(1, 0, 8), { map: { HistoricalData: 'ACME' } })
    await dataset.write('HistoricalData.csv', closes(1, 7, 10))
    await dataset.write('HistoricalData.csv', closes(1, 6, 12, 0.5))
    expect(dataset.prices().map(({ ticker }) => ticker)).toEqual(new Array(12).fill('ACME'))
  })

  test('even under its own ticker', async () => {
    const dataset = newDataset()
    await dataset.write('ACME.csv', closes(1, 0, 8))
    const before = dataset.prices()
    await expect(dataset.write('ACME.csv', closes(2, 0, 8))).rejects.toEqual(asks('conflicts'))
    await dataset.write('ACME.csv', closes(2, 0, 8), { conflicts: 'skip' })
    expect(dataset.prices()).toEqual(before)
    await dataset.write('ACME.csv', closes(2, 0, 8), { conflicts: 'replace' })
    expect(dataset.prices()[0].close).toBe('51.82')
  })

  test.each(['on import', 'as a repair'])("nor does one's news become another's, if mapped %s", async (when) => {
    const dataset = newDataset()
    const story = (text) => ['published,headline', `2024-03-04T12:00:00Z,${text}`]
    const map = { news: 'ACME' }
    await dataset.write('prices.csv', pricesOf('ACME', 'ZED'))
    await dataset.write('news.csv', story('First'), { assign: 'file', ...(when === 'on import' && { map }) })
    if (when === 'as a repair') await dataset.repair({ map })
    expect(await dataset.write('news.csv', story('First'), { map })).toMatch(/already has all/)
    await expect(dataset.write('news.csv', story('Second'))).rejects.toEqual(asks('map'))
    await dataset.write('news.csv', story('Second'), { map: { news: 'ZED' } })
    expect(
      dataset
        .news()
        .map(({ ticker, headline }) => `${ticker} ${headline}`)
        .sort()
    ).toEqual(['ACME First', 'ZED Second'])
  })
})

test('the preview uses remembered answers, says what the import then does, and stores nothing', async () => {
  const dataset = newDataset()
  await dataset.write('FB.csv', ['Date,Close', '01/02/2024,10', '02/02/2024,11'], {
    dateOrder: 'dmy',
    map: { FB: 'META' }
  })
  const update = ['Date,Close', '01/02/2024,10', '02/02/2024,11.2', '05/02/2024,12', '06/02/2024,12.5']
  const { tables, destinations } = await dataset.preview('FB.csv', update, { exchange: 'toronto' })
  expect(tables).toMatchObject([
    { dates: ['2024-02-01', '2024-02-02', '2024-02-05', '2024-02-06'], tickers: [{ name: 'FB', ticker: 'META' }] }
  ])
  expect(destinations).toMatchObject([
    { ticker: 'META', isNew: false, exchange: 'toronto', movedFrom: 'new-york', added: 2, restated: 1 }
  ])
  expect(dataset.summary()).toMatchObject({ version: 1, prices: 2 })
  expect(await dataset.write('FB.csv', update)).toMatch(/^Added 3 prices/)

  expect(await newDataset().preview('FB.csv', update)).toMatchObject({
    destinations: null,
    obstacle: { option: 'dateOrder' }
  })
})

describe('an exchange', () => {
  test('that is chosen for one stock leaves those in its news and lists where they were', async () => {
    const dataset = newDataset()
    await dataset.write('us.csv', pricesOf('ACME', 'ZED'))
    const files = Object.entries({
      'one.csv': pricesOf('7203'),
      'news.csv': newsOf('7203', 'ACME', 'LATER'),
      'list.csv': ['ticker,sector', 'ZED,Energy']
    })
    await dataset.add(
      files.map(([name, lines]) => sandbox.write(`chosen/${name}`, lines)),
      { exchange: 'tokyo' }
    )
    await dataset.write('more.csv', newsOf('ZED'), { exchange: 'tokyo' })
    await dataset.write('later.csv', pricesOf('LATER'))
    expect(exchangesOf(dataset)).toEqual({ 7203: 'tokyo', ACME: 'new-york', LATER: 'new-york', ZED: 'new-york' })
    expect(dataset.news().find(({ ticker }) => ticker === 'ACME').session).toBe('2024-03-04')
  })

  test('is asked for where a suffix is unknown, and a share class is no suffix', async () => {
    const dataset = newDataset()
    const file = pricesOf('BRK.B', 'BAC.PRL', '9981.TW', 'ORLX.ZZ')
    await dataset.write('news.csv', newsOf('ORLX.ZZ'))
    await expect(dataset.write('p.csv', file)).rejects.toEqual(asks('exchange'))
    await dataset.write('p.csv', file, { exchange: 'oslo' })
    await dataset.write('p.csv', file)
    expect(exchangesOf(dataset)).toEqual({
      'BRK.B': 'new-york',
      'BAC.PRL': 'new-york',
      '9981.TW': 'taipei',
      'ORLX.ZZ': 'oslo'
    })
  })

  test.each([
    ['a skipped day', 'ACME', ['2024-03-26', '2024-03-28', '2024-04-01'], ['new-york 2024-03-27']],
    ['a hurricane', 'ACME', ['2012-10-26', '2012-10-31'], []],
    ['the lunar new year', '600519.SS', ['2024-02-08', '2024-02-19'], []],
    ['Diwali', 'ORLX.NS', ['2011-10-25', '2011-10-28'], []],
    ['a Sunday in Riyadh', '2222.SR', ['2024-03-07', '2024-03-11'], ['riyadh 2024-03-10']],
    ['a market whose holidays are unknown', 'ORLX.QA', ['2024-04-08', '2024-04-15'], []]
  ])('lacks a session, or does not: %s', async (_, ticker, dates, expected) => {
    const dataset = newDataset()
    await dataset.write(`${ticker}.csv`, ['Date,Close', ...dates.map((date, day) => `${date},${10 + day}`)])
    expect(dataset.health().map(({ ticker, date }) => `${ticker} ${date}`)).toEqual(expected)
  })

  test('keeps, in a stored version, the hours that it was read with', async () => {
    const dataset = newDataset()
    const story = ['published,ticker,headline', '2024-11-05T15:10:00+09:00,7203.T,Up']
    await dataset.write('news.csv', story)
    await dataset.write('7203.T.csv', ['Date,Close', '2024-11-05,10', '2024-11-06,11'])
    // As an earlier format left it.
    dataset.store.db
      .prepare('UPDATE dataset_versions SET closing_times = NULL WHERE dataset_id = ? AND version = 1')
      .run(dataset.summary().id)
    const [before, now] = [1, 2].map((version) => dataset.data(version).newsSessions('7203.T')[0])
    expect(before - now).toBe(1)
  })
})
