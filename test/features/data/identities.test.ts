import { describe, expect, test } from 'vitest'
import { useImports } from '../../support/imports'
import { useSandbox } from '../../support/sandbox'

const newDataset = useImports(useSandbox())

const HEADER = 'permno,ticker,date,close'
const NEWS = ['date,ticker,headline', '2024-03-04,ACME,early', '2024-06-03,ACME,late']
const closesOf = (dataset) => dataset.prices().map(({ ticker, close }) => `${ticker} ${close}`)
const newsOf = (dataset) =>
  dataset
    .news()
    .map(({ ticker, headline }) => `${ticker} ${headline}`)
    .sort()
async function read(...files) {
  const dataset = newDataset()
  for (const lines of files) await dataset.write('a.csv', lines)
  return dataset
}

describe('a renamed stock is one', () => {
  const rows = ['7,ACME,2024-03-04,10', '7,,2024-03-05,11', '7,BOLT,2024-03-06,12']
  const news = ['date,ticker,headline', '2024-03-04,ACME,early', '2024-03-06,BOLT,late']

  test('under its last ticker, with the news of both', async () => {
    const dataset = await read(news, [HEADER, ...rows])
    expect(closesOf(dataset)).toEqual(['BOLT 10', 'BOLT 11', 'BOLT 12'])
    expect(newsOf(dataset)).toEqual(['BOLT early', 'BOLT late'])
  })

  test('under the name that is stored, even for later files with no identifier', async () => {
    const dataset = await read(...rows.map((row) => [HEADER, row]), ['ticker,date,close', 'BOLT,2024-03-07,13'], news)
    expect(closesOf(dataset)).toEqual(['ACME 10', 'ACME 11', 'ACME 12', 'ACME 13'])
    expect(newsOf(dataset)).toEqual(['ACME early', 'ACME late'])
  })

  test('where it was stored with no identifier', async () => {
    const dataset = await read(['ticker,date,close', 'ACME,2024-03-04,10'], [HEADER, ...rows])
    expect(closesOf(dataset)).toEqual(['ACME 10', 'ACME 11', 'ACME 12'])
  })

  test('where its identifier is the only name that it has', async () => {
    const dataset = await read(['ticker,date,close', '7,2024-03-04,10'], ['permno,date,close', '7,2024-03-05,11'])
    expect(closesOf(dataset)).toEqual(['7 10', '7 11'])
  })

  test('and so is one that gets a new ISIN overnight, but not one ISIN on two exchanges', async () => {
    const header = 'isin,ticker,date,close'
    const dataset = await read(
      [header, 'XS0000000011,ACME.L,2024-03-04,10', 'XS0000000011,ACM.AS,2024-03-04,20'],
      [header, 'XS0000000029,ACME.L,2024-03-05,11']
    )
    expect(closesOf(dataset)).toEqual(['ACM.AS 20', 'ACME.L 10', 'ACME.L 11'])
  })

  test("but a company's two issues are two", async () => {
    const header = 'gvkey,iid,tic,datadate,prccd'
    const dataset = await read(
      [header, '001234,01,ACME,20240304,10', '001234,02,ACMB,20240304,20'],
      [header, '1234,2,ACMC,20240305,21']
    )
    expect(closesOf(dataset)).toEqual(['ACMB 20', 'ACMB 21', 'ACME 10'])
  })
})

describe('a reused ticker is two stocks', () => {
  const rows = ['7,ACME,2024-03-04,4', '8,ACME,2024-06-03,60']

  test('in one file, with news to the holder of the time', async () => {
    const dataset = await read([HEADER, ...rows], NEWS)
    expect(closesOf(dataset)).toEqual(['ACME 60', 'ACME_7 4'])
    expect(newsOf(dataset)).toEqual(['ACME late', 'ACME_7 early'])
    for (const lines of [NEWS, [HEADER, rows[0]]])
      expect(await dataset.write('a.csv', lines)).toMatch(/already has all/)
  })

  test('across imports, until the second is undone', async () => {
    const dataset = await read([HEADER, rows[0]], [HEADER, rows[1]])
    await dataset.write('a.csv', ['ticker,date,close', 'ACME,2024-06-04,61'])
    expect(closesOf(dataset)).toEqual(['ACME 4', 'ACME_8 60', 'ACME_8 61'])
    await dataset.undo()
    await dataset.undo()
    await dataset.write('a.csv', NEWS)
    expect(newsOf(dataset)).toEqual(['ACME early', 'ACME late'])
  })

  const bare = ['ticker,date,close', 'ACME,2024-03-04,4', 'ACME,2024-06-03,60']
  test.each([
    ['separate', [], ['ACME 60', 'ACME 61', 'ACME_20240304 4']],
    ['separate', [bare.slice(0, 2)], ['ACME 4', 'ACME_20240603 60', 'ACME_20240603 61']],
    ['join', [], ['ACME 4', 'ACME 60', 'ACME 61']]
  ])('with no identifier, if the one answer is to %s', async (reusedTickers, earlier, closes) => {
    const dataset = await read(...earlier)
    await expect(dataset.write('a.csv', bare)).rejects.toThrow(/ACME stops at 4 on 2024-03-04 and starts again at 60/)
    await dataset.write('a.csv', bare, { reusedTickers })
    await dataset.write('a.csv', [...bare, 'ACME,2024-06-04,61'])
    expect(closesOf(dataset)).toEqual(closes)
  })

  test('a gap with no jump, or with one identifier, is not asked about', async () => {
    expect(closesOf(await read([...bare.slice(0, 2), 'ACME,2024-06-03,5']))).toHaveLength(2)
    expect(closesOf(await read([HEADER, rows[0]], [HEADER, '7,ACME,2024-06-03,60']))).toEqual(['ACME 4', 'ACME 60'])
  })
})

test("a stored company's file is known again after another has been separated from it", async () => {
  const dataset = newDataset()
  const first = ['ticker,date,close', 'ACME,2024-03-04,10', 'ACME,2024-03-05,11']
  await dataset.write('first.csv', first)
  await dataset.write('second.csv', [first[0], 'ACME,2024-06-03,50', 'ACME,2024-06-04,51'], {
    reusedTickers: 'separate'
  })
  expect(await dataset.write('first.csv', first)).toMatch(/already has all/)
})
