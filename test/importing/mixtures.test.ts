import iconv from 'iconv-lite'
import writeWorkbook from 'write-excel-file/node'
import { describe, expect, test } from 'vitest'
import { weekdays } from '../../bench/planted-market.ts'
import { useImports } from '../support/imports'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const newDataset = useImports(sandbox)

async function imported(name, content, options) {
  const dataset = newDataset()
  await dataset.write(name, content, options)
  return dataset
}
const closesOf = async (...args) =>
  (await imported(...args)).prices().map(({ date, ticker, close }) => [date, ticker, close].join())

describe.each([
  ['cp1252', 'Datum;Eröffnung;Schluss', 'Müller übernimmt'],
  ['cp1252', 'Fecha;Apertura;Último', 'Acme wins £5m order'],
  ['cp1252', 'Date;Ouverture;Clôture', 'Acme’s “best year”'],
  ['cp1251', 'Дата;Откр.;Цена', 'Прибыль выросла вдвое'],
  ['gb18030', '日期;开盘;收盘', '公司发布年报'],
  ['cp932', '日付;始値;終値', '増配を発表'],
  ['cp949', '날짜;시가;종가', '삼성전자 실적 발표'],
  ['utf16le', '\uFEFFDate;Open;Close', 'Café 开业'],
  ['utf16be', '\uFEFFDate;Open;Close', 'Café 开业']
])('in %s, with %s', (encoding, header, headline) => {
  const bytesOf = (lines) => iconv.encode(lines.join('\r\n'), encoding)
  test.each([2, 300])('%i rows of figures do not hide the headings, nor plain rows one headline', async (count) => {
    const dates = weekdays(count)
    const dataset = await imported('A.csv', bytesOf([header, ...dates.map((date, day) => `${date};41,${day};42,5`)]))
    expect(dataset.prices().filter(({ open, close }) => open && close === '42.5')).toHaveLength(count)
    const rows = [...dates.map((date) => `${date},A,Results`), `2024-03-04,A,${headline}`]
    await dataset.write(
      'news.csv',
      bytesOf([`${header.startsWith('\uFEFF') ? '\uFEFF' : ''}date,ticker,headline`, ...rows])
    )
    expect(dataset.news().map((item) => item.headline)).toContain(headline)
  })
})

test('no-break spaces and euro signs in every row do not hide an accented heading', async () => {
  const lines = ['Date;Clôture', ...weekdays(300).map((date) => `${date};1\u00A0220,50 €`)]
  expect((await closesOf('A.csv', iconv.encode(lines.join('\r\n'), 'cp1252'))).at(0)).toMatch(/,A,1220.5$/)
})

test('UTF-16 without its mark is refused until it is named', async () => {
  const bytes = iconv.encode('Date,Close\n2024-03-13,4', 'utf16le')
  await expect(imported('A.csv', bytes)).rejects.toThrow(/name its encoding/)
  expect(await closesOf('A.csv', bytes, { encoding: 'utf-16' })).toEqual(['2024-03-13,A,4'])
})

test.each(['Currency,USD,', 'Prices,2024', 'Currency,USD,EUR'])('%s above a wide table is a title', async (title) =>
  expect(await closesOf('p.csv', [title, 'Date,A,B,Average', '2024-03-13,1,3,2'])).toEqual([
    '2024-03-13,A,1',
    '2024-03-13,B,3'
  ])
)

test.each([
  'Prices are delayed, and for information only',
  'Downloaded,2024-03-15,',
  'Highest: 41.9,Lowest: 41.0,Average: 41.5,Change %: 0.1'
])('%s under a table is a footer', async (footer) =>
  expect(await closesOf('A.csv', ['Date,Close,Volume', '2024-03-13,41.5,10', '', footer])).toEqual([
    '2024-03-13,A,41.5'
  ])
)

test.each(['Wed 03/13/2024', 'Mittwoch, 13. März 2024', '2024/03/13(水)', 'Mar 13, 2024', 'mer. 13/03/2024'])(
  '%s is a date',
  async (date) => expect(await closesOf('A.csv', ['Date;Close', `${date};41,50 zł`])).toEqual(['2024-03-13,A,41.5'])
)

test.each([
  ['A_2024-01-01_to_2024-03-15.csv'],
  ['A_Daily_202403010000_202403150000.csv'],
  ['NASDAQ_A, 1D.csv'],
  ['Download Data - STOCK_US_XNAS_A.csv'],
  ['ticker=A/part-0.csv'],
  ['response.json', '{"symbol":"A","historical":[{"date":"2024-03-13","close":41.5}]}'],
  ['A.json', '{"Close":{"2024-03-13T00:00:00.000":41.5}}']
])('%s holds A', async (name, content = ['Date,Close', '2024-03-13,41.5']) =>
  expect(await closesOf(name, content)).toEqual(['2024-03-13,A,41.5'])
)

test.each([
  ['Date;Time', '03/13/2024;9 AM', '13:00'],
  ['Datum;Uhrzeit', '13.03.2024;14.30', '18:30'],
  ['Datum;Uhrzeit', '13.03.2024;14:30 Uhr', '18:30'],
  ['Publish Date;Publish Time', '2024-03-13;09:30', '13:30'],
  ['Date;Time;Timezone', '03/13/2024;20:30;UTC', '20:30'],
  ['Date;Timezone', '2024-03-13 20:30;Europe/Paris', '19:30'],
  ['Date', '2024-03-13 15:30 CDT', '20:30'],
  ['Date', 'Wed Mar 13 2024 16:30:00 GMT+0100 (Central European Standard Time)', '15:30']
])('news under %s at %s came at %s UTC', async (header, moment, time) => {
  const lines = [`${header};Ticker;Headline`, `${moment};A;Recall`]
  const dataset = await imported('news.csv', lines, { timezone: 'America/New_York' })
  expect(dataset.news()).toMatchObject([{ published_utc: `2024-03-13T${time}:00Z` }])
})

test('the year comes first where that keeps the days closer together', async () => {
  const dates = async (...written) =>
    (await closesOf('A.csv', ['Date,Close', ...written.map((date) => `${date},1`)])).map((row) => row.slice(0, 10))
  expect(await dates('24/01/15', '24/02/13')).toEqual(['2024-01-15', '2024-02-13'])
  expect(await dates('15/01/24', '13/02/24')).toEqual(['2024-01-15', '2024-02-13'])
})

test('a workbook whose dates were half converted is refused', async () => {
  const typed = { value: new Date('2024-12-03'), type: Date, format: 'mm/dd/yyyy' }
  const bytes = await writeWorkbook([
    ['Date', 'Close'],
    [typed, 1],
    ['13/03/2024', 2]
  ]).toBuffer()
  await expect(imported('A.xlsx', bytes)).rejects.toThrow(/13\/03\/2024 is text among real dates/)
})

test.each(['first', 'last'])(
  'two downloads with a dividend between leave no seam, keeping the %s',
  async (duplicates) => {
    const dataset = newDataset()
    const dates = weekdays(8)
    const download = (name, from, factor) =>
      sandbox.write(name, [
        'date,ticker,close,adj close',
        ...dates.map((date, at) => `${date},A,${100 * 1.001 ** at},${100 * 1.001 ** at * factor}`).slice(from, from + 5)
      ])
    await dataset.add([download('old.csv', 0, 1), download('new.csv', 3, 0.95)], { duplicates })
    const returns = [...dataset.data().marketOf(null).returns[0]].slice(1)
    expect(returns).toEqual(new Array(7).fill(expect.closeTo(0.001, 5)))
  }
)
