import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readCsv } from '../../bench/harness.ts'
import { useImports } from '../support/imports'
import { useSandbox } from '../support/sandbox'

/** Files as vendors write them, with their right answers. They are not part of this project. */
const FORMS = resolve(process.env.CAUSALSTOCK_FORMS ?? '../shared/forms')
const form = (name) => resolve(FORMS, name)
const newDataset = useImports(useSandbox())

const VALUES = ['open', 'high', 'low', 'close', 'adj_close', 'volume']
const CANDLE = ['open', 'high', 'low', 'adj_close']
const US = ['QVLT', 'ZMBR']
const CODES = ['009901', '009902']
const SHENZHEN = ['009901.SZ', '009902.SZ']
const TOKYO = ['998A', '999A']

function cleanPrices(lacks = [], tickers = US) {
  return readCsv(form('clean.csv')).map((row) => ({
    date: row.date,
    ticker: tickers[US.indexOf(row.ticker)],
    ...Object.fromEntries(VALUES.map((name) => [name, lacks.includes(name) ? '' : String(Number(row[name]))]))
  }))
}

describe.skipIf(!existsSync(FORMS))('the collection of vendor forms (skipped where it is absent)', () => {
  const unadjusted = (...names) => names.map((name) => [name, ['adj_close']])
  test.each([
    ['yahoo', [], US, /having no close: 2 /],
    ...unadjusted('yfinance-download.csv', 'yfinance-download-single', 'yfinance-download.parquet', 'yfinance-history'),
    ...unadjusted('nasdaq', 'investing', 'investing-spanish', 'stooq-bulk', 'stooq-polish', 'metatrader5'),
    ...unadjusted('refinitiv-xlsx', 'long-kaggle.csv', 'long.parquet'),
    ['bloomberg.xlsx', ['adj_close'], US, /having no close: 2 /],
    ['bloomberg.csv', ['adj_close'], US, /having no close: 2 /],
    ['bloomberg-side-by-side.csv', [...CANDLE, 'volume']],
    ['crsp.csv', ['adj_close'], US, /bid\/ask average/],
    ['crsp-2.csv', CANDLE],
    ['tushare.csv', ['adj_close'], SHENZHEN, /unadjusted/],
    ['akshare', ['adj_close'], CODES],
    ['akshare-resaved-gbk', ['adj_close'], CODES, /9901 as 009901/],
    ['wind-gbk', ['adj_close'], SHENZHEN],
    ['japan-shift-jis', [], TOKYO],
    ['japan-pasted', [], TOKYO],
    ['wide-close.csv', [...CANDLE, 'volume'], US, /read as the close/]
  ])('prices/%s', async (name, lacks, tickers = US, note = /Price files with no|Added 16/) => {
    const dataset = newDataset()
    expect(await dataset.add(form(`prices/${name}`))).toMatch(note)
    expect(dataset.prices()).toEqual(cleanPrices(lacks, tickers))
    expect(dataset.health()).toEqual([])
  })

  const cleanNews = () =>
    readCsv(form('clean-news.csv')).map(({ published_utc, ticker, headline, session }) => ({
      published_utc,
      ticker,
      headline,
      session
    }))
  test.each([
    ['benzinga-raw.csv'],
    ['finnhub'],
    ['fnspid.csv', 'clock', 'correct'],
    ['fnspid-full-text.csv', 'clock', 'correct'],
    ['alpha-vantage.json', 'timezone', 'UTC'],
    ['gdelt.json', 'assign', 'company']
  ])('news/%s', async (name, option, answer) => {
    const dataset = newDataset()
    const path = form(`news/${name}`)
    await dataset.add(form('prices/crsp.csv'))
    if (option) await expect(dataset.add(path)).rejects.toMatchObject({ option })
    await dataset.add(path, option && { [option]: answer })
    expect(dataset.news()).toEqual(cleanNews())
  })

  test('news with no time, in Beijing time, and as lists of words', async () => {
    const untimed = newDataset()
    const beijing = newDataset()
    const words = newDataset()
    expect(await untimed.add(form('news/benzinga-no-time.csv'))).toMatch(/time of day is unknown/)
    expect(untimed.news().map(({ session }) => session.slice(8))).toEqual(['08', '11', '12', '13', '15'])

    await expect(beijing.add(form('news/akshare-news'))).rejects.toThrow(/Asia\/Shanghai/)
    await beijing.add(form('news/akshare-news'), { timezone: 'Asia/Shanghai', exchange: 'new-york' })
    expect(beijing.news()).toEqual(cleanNews().map((item) => ({ ...item, ticker: CODES[US.indexOf(item.ticker)] })))

    await words.add(form('news/stocknet'))
    const squeezed = (item) => ({ ...item, headline: item.headline.toLowerCase().replaceAll(' ', '') })
    expect(words.news().map(squeezed)).toEqual(cleanNews().map(squeezed))
  })

  test('near misses', async () => {
    const miss = (name) => form(`near-misses/${name}.csv`)
    await expect(newDataset().add(miss('ambiguous-dates'))).rejects.toThrow(
      /02\/04\/2024 could be 2 April or 4 February.*2 April to 11 April.*4 February to 4 November.*Only day first/
    )

    const twice = newDataset()
    const split = newDataset()
    const crossed = newDataset()
    await expect(twice.add(miss('duplicate-date'))).rejects.toThrow(
      /line 8: QVLT on 2024-03-12 has close 1241.05 here and 1244.20 in line 6/
    )
    await twice.add(miss('duplicate-date'), { duplicates: 'first' })
    expect(twice.prices()).toEqual(cleanPrices())

    expect(await split.add(miss('unadjusted-split'))).toMatch(
      /splits: 1 \(QVLT on 2024-03-13 goes from 4976.80 to 1233.85.*4-for-1/
    )
    await split.repair({ splits: 'adjust' })
    expect(split.prices()).toEqual(cleanPrices(['adj_close']))

    expect(await crossed.add(miss('high-below-low'))).toMatch(
      /line 12: ZMBR on 2024-03-08 has high 41.25 and low 42.35/
    )
    await crossed.repair({ highBelowLow: 'swap' })
    expect(crossed.prices()).toEqual(cleanPrices())
  })
})
