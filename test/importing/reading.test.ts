import fc from 'fast-check'
import { zipSync } from 'fflate'
import { parquetWriteBuffer } from 'hyparquet-writer'
import writeWorkbook from 'write-excel-file/node'
import { describe, expect, test } from 'vitest'
import { UserError } from '../../src/main/contract/errors'
import { readDelivery } from '../../src/main/importing/delivery'
import { Notes } from '../../src/main/importing/notes'
import { readPrior } from '../../src/main/importing/prior'
import { toBars } from '../../src/main/market/bars'
import { barOn, stated } from '../support/markets'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()

async function read(content, options = {}, name = 'ACME.csv') {
  const notes = new Notes()
  return { ...(await readDelivery([sandbox.write(name, content)], options, notes)), notes: notes.lines }
}
const barsOf = async (...args) => toBars((await read(...args)).prices.get('ACME'))

describe('prices', () => {
  const CLEAN = [
    barOn('2024-03-04', { close: 1234.5, volume: 864300 }),
    barOn('2024-03-15', { close: 99.25, volume: 1200 })
  ]

  test.each([
    [
      'a long file',
      ['date,ticker,close,volume', '2024-03-04,acme,1234.5,864300', '2024-03-15,ＡＣＭＥ.,９９．２５,1200']
    ],
    [
      'newest first, with a byte-order mark and CRLF',
      '\uFEFFDate,Close,Volume\r\n03/15/2024,99.25,1200\r\n03/04/2024,1234.5,864300\r\n'
    ],
    ['semicolons and decimal commas', ['DATE;CLOSE;VOLUME', '04.03.2024;1.234,50;864.300', '15.03.2024;99,25;1.200']],
    [
      'a title, empty rows and currency signs',
      [
        'Close price by date',
        '',
        'Date,Close/Last,Volume,',
        '"Mar 4, 2024","$1,234.50","864,300",',
        ',,,',
        '15-Mar-24,$99.25,"1,200",'
      ]
    ],
    ['tabs and spreadsheet day numbers', ['Date\tPrice\tVol.', '45355\t1234.5\t864300', '45366\t99.25\t1200']],
    [
      'midnights with an offset',
      ['Date,Close,Volume', '2024-03-04 00:00:00-05:00,1234.5,864300.0', '2024-03-15 00:00:00-04:00,99.25,1.2e3']
    ],
    [
      'two files joined',
      [
        'date,close,volume',
        '20240304,1234.5,864300',
        'date,close,volume',
        '20240304,1234.5,864300',
        '20240315,99.25,1200'
      ]
    ],
    [
      'JSON lines',
      ['{"date":"2024-03-04","close":1234.5,"volume":864300}', '{"volume":1200,"close":99.25,"date":"2024-03-15"}']
    ]
  ])('%s', async (_, content) => expect(await barsOf(content)).toEqual(CLEAN))

  test('a row of nulls is skipped and counted', async () => {
    const { prices, notes } = await read([
      'Date,Close,Volume',
      '2024-03-04,1234.5,864300',
      '2024-03-05,null,null',
      '2024-03-15,99.25,1200'
    ])
    expect(toBars(prices.get('ACME'))).toEqual(CLEAN)
    expect(notes).toContain('Rows skipped for having no close: 1 (ACME.csv, line 3).')
  })

  test("a time in UTC is read as its exchange's date", async () => {
    const rows = ['date,close', '2022-01-02T15:00:00Z,1']
    await expect(read(rows)).rejects.toThrow(expect.objectContaining({ option: 'exchange' }))
    expect(await barsOf(rows, { exchange: 'tokyo' })).toEqual([barOn('2022-01-03', { close: 1 })])
  })

  test('a JSON field counts even if the first record lacks it', async () => {
    expect(
      (await barsOf(['{"date":"2024-03-04","close":1}', '{"date":"2024-03-05","close":2,"volume":7}']))[1].volume
    ).toBe(7)
  })

  test('the unadjusted open is taken where there are two', async () => {
    expect((await barsOf(['Date,Original_Open,Close,,Open', '2024-03-04,10,11,,5']))[0].open).toBe(10)
  })

  test.each([
    [
      'dateOrder',
      'dmy',
      ['date,close', '02/04/2024,1'],
      /line 2: 02\/04\/2024 could be 2 April or 4 February/,
      barOn('2024-04-02', { close: 1 })
    ],
    [
      'decimal',
      'point',
      ['date\tclose', '2024-03-04\t1,234'],
      /could be 1234 or 1.234/,
      barOn('2024-03-04', { close: 1234 })
    ],
    [
      'duplicates',
      'last',
      ['date,close', '2024-03-04,1', '2024-03-04,2'],
      /line 3: ACME on 2024-03-04 has close 2.00 here and 1.00 in line 2/,
      barOn('2024-03-04', { close: 2 })
    ],
    [
      'dateOrder',
      'ymd',
      ['date,close', '24/03/15,1'],
      /24 March 2015 or 15 March 2024/,
      barOn('2024-03-15', { close: 1 })
    ]
  ])('a doubt that %s settles is asked about', async (option, answer, content, message, bar) => {
    await expect(read(content)).rejects.toThrow(
      expect.objectContaining({ option, message: expect.stringMatching(message) })
    )
    expect(await barsOf(content, { [option]: answer })).toEqual([bar])
  })

  test.each([
    [['date,close', '2024-02-30,1'], /line 2: "2024-02-30" is not a date/],
    [['date,close', '2024-03-04,12.5', '2024-03-05,ten'], /line 3: "ten" under close is not a number/],
    [['date,close,volume', '2024-03-04,1,234.50,100'], /line 2: it has 4 cells where the header has 3/],
    [['date,close,volume', '2024-03-04,12'], /line 2: it has 2 cells/],
    [['date,close', '2024-03-04,"1', '2024-03-05,2'], /line 2: a quotation mark is not closed/],
    [['name,age', 'x,1'], /holds neither prices nor news/],
    [['date,close'], /has no rows of prices or news/]
  ])(
    'bad input is refused with its place: %j',
    async (content, message) => await expect(read(content)).rejects.toThrow(message)
  )
})

describe('news', () => {
  const momentsOf = async (...args) =>
    (await read(...args)).news.map(({ publishedAt, timeKnown }) =>
      new Date(publishedAt).toISOString().slice(0, timeKnown ? 16 : 10)
    )

  test.each([
    ['2024-03-12T20:30:00Z'],
    ['2024-03-12 16:30-04:00'],
    ['Tue Mar 12 20:30:00 +0000 2024'],
    ['1710275400'],
    ['1710275400000'],
    ['3/12/2024 4:30 PM', { timezone: 'America/New_York', dateOrder: 'mdy' }]
  ])('reads the moment %s', async (stamp, options) => {
    expect(await momentsOf(['published,ticker,headline', `${stamp},ACME,Up`], options)).toEqual(['2024-03-12T20:30'])
  })

  test('asks for the zone of a time that has none', async () => {
    await expect(read(['date,time,ticker,title', '2024-03-12,16:30,ACME,Up'])).rejects.toThrow(
      expect.objectContaining({ option: 'timezone' })
    )
  })

  test('midnight is a time of day only where it is rare', async () => {
    const rows = (count, time) => Array.from({ length: count }, (_, index) => `2024-03-12T${time}Z,ACME,Story ${index}`)
    expect((await momentsOf(['published,ticker,headline', ...rows(5, '00:00'), ...rows(5, '09:00')]))[0]).toBe(
      '2024-03-12'
    )
    expect((await momentsOf(['published,ticker,headline', ...rows(1, '00:00'), ...rows(200, '09:00')]))[0]).toBe(
      '2024-03-12T00:00'
    )
  })

  test('keeps the five scores, and counts lines through a headline that spans several', async () => {
    const header = 'published_utc,ticker,headline,correlation,sentiment,importance,impact,duration'
    const good = ['2024-03-12 10:00,ACME,"Café, ""up""\nagain",9,-0.5,8,7,6', '2024-03-12 11:00,ACME,Unscored,,,,,']
    expect(
      (await read([header, ...good])).news.map(({ headline, features }) => [headline, features && [...features]])
    ).toEqual([
      ['Café, "up"\nagain', [9, -0.5, 8, 7, 6]],
      ['Unscored', undefined]
    ])
    await expect(read([header, ...good, '2024-03-12 12:00,ACME,Loud,9,5,8,7,6'])).rejects.toThrow(
      /line 5: sentiment is "5" and must be from -1 to 1/
    )
  })
})

test('a folder in the layout of a published data set', async () => {
  sandbox.write('set/price/raw/ACME.csv', ['Date,Close', '2024-03-04,10'])
  sandbox.write('set/price/preprocessed/ACME.txt', ['date,close', '2024-03-04,0.01'])
  sandbox.write('set/tweet/preprocessed/ACME/2024-03-05', [
    '{"text": ["$", "acme", "up"], "created_at": "Mon Mar 04 23:10:00 +0000 2024"}'
  ])
  sandbox.write('set/StockTable', ['Sector\tSymbol\tCompany\tMarket cap', 'Tools\t$ACME\tAcme Ltd\t5000'])
  sandbox.write('set/logo.png', Buffer.from([0x89, 0x50, 0xff, 0xfe]))
  const notes = new Notes()
  const { prices, news, facts } = await readDelivery([sandbox.path('set')], {}, notes)
  expect(toBars(prices.get('ACME'))).toEqual([barOn('2024-03-04', { close: 10 })])
  expect(news).toMatchObject([{ ticker: 'ACME', headline: '$ acme up', publishedAt: Date.parse('2024-03-04T23:10Z') }])
  expect(facts.get('ACME')).toEqual({ sector: 'Tools', company: 'Acme Ltd', marketValue: 5000 })
  expect(notes.lines).toContain('Files skipped for holding neither prices nor news: 1 (logo.png).')
})

describe('a prior', () => {
  const prior = (...lines) => readPrior(sandbox.write('prior.csv', lines), new Set(['A', 'B']), {})

  test('has an empty lag for every lag, and a confidence of 0.9 unless it says otherwise', async () => {
    expect(
      await prior(
        'Source;Target;Lag;Belief;Confidence;From;Note',
        'a;B;;Present;;;',
        'B;A;2;absent;0,75;31.05.2024;Ended'
      )
    ).toEqual([
      stated('A', 'B', null, 'present'),
      stated('B', 'A', 2, 'absent', { confidence: 0.75, from: '2024-05-31', note: 'Ended' })
    ])
  })

  test.each([
    [['A,X,1,present', 'A,B,1,present', 'Y,B,1,present'], /lacks: X \(line 2\), Y \(line 4\)/],
    [['A,B,1,likely'], /line 2: the belief must be present, absent, required or forbidden/],
    [['A,B,0,present'], /line 2: the lag must be 1 or more/],
    [['A,B,1,present', 'A,B,1,forbidden'], /line 3: line 2 says otherwise/]
  ])(
    'is refused by line: %j',
    async (rows, message) => await expect(prior('source,target,lag,belief', ...rows)).rejects.toThrow(message)
  )
})

test('any JSON, and any damage to a file of each format, is read or refused with a message', async () => {
  const key = fc.constantFrom(
    'date',
    'close',
    'ticker',
    'title',
    'data',
    'columns',
    'index',
    '2024-03-04',
    '__proto__',
    'constructor',
    ''
  )
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1.5, '2024-03-04', 'A', true, 1e300),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 4 })
    )
  }))
  const text = new TextEncoder().encode('Price,Close,Close\nTicker,A,B\nDate,,\n03/14/2024 4:00 PM ET,"1,200.5",2.5M\n')
  const wholes = Object.entries({
    'a.csv': text,
    'a.zip': zipSync({ 'A.csv': text }),
    'a.xlsx': await writeWorkbook([
      ['Date', 'Close'],
      ['2024-03-04', 1]
    ]).toBuffer(),
    'a.parquet': new Uint8Array(
      parquetWriteBuffer({
        columnData: [
          { name: 'date', data: ['2024-03-04'] },
          { name: 'close', data: [1.5] }
        ]
      })
    )
  })
  const damaged = fc
    .tuple(fc.constantFrom(...wholes), fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 }))
    .map(([[name, whole], changes]) => [
      name,
      changes.reduce((bytes, [at, byte]) => bytes.with(at % bytes.length, byte), new Uint8Array(whole))
    ])
  const files = fc.oneof(
    value.map((json) => ['a.json', JSON.stringify(json)]),
    damaged
  )
  await fc.assert(
    fc.asyncProperty(files, ([name, content]) =>
      read(content, { timezone: 'UTC' }, name).then(
        () => true,
        (error) => error instanceof UserError || Promise.reject(error)
      )
    ),
    { seed: 1, numRuns: 2500 }
  )
})

test('any jumble of cells is either read as sound values or refused with a message', async () => {
  const cell = fc.oneof(
    fc.constantFrom(
      '2024-03-04',
      '04/03/24',
      '13.1.2024',
      '1,5',
      '1.5',
      '"1,234"',
      '"',
      '',
      'null',
      '1e999',
      '12:61',
      '45355',
      'May 5',
      '.'
    ),
    fc.string({ maxLength: 6 })
  )
  const header = fc.constantFrom('date,ticker,close', 'date;close;high;low', 'published,ticker,headline')
  const property = fc.asyncProperty(
    header,
    fc.array(fc.array(cell, { minLength: 3, maxLength: 4 }), { maxLength: 3 }),
    async (names, rows) => {
      let delivery
      try {
        delivery = await read([names, ...rows.map((row) => row.join(names[4] === ';' ? ';' : ','))], {
          timezone: 'UTC'
        })
      } catch (error) {
        return (expect(error).toBeInstanceOf(UserError), true)
      }
      const bars = [...delivery.prices.values()].flatMap(toBars)
      return (
        bars.every(({ day, close }) => Number.isInteger(day) && close > 0 && close < Infinity) &&
        delivery.news.every(({ publishedAt }) => Number.isInteger(publishedAt))
      )
    }
  )
  await fc.assert(property, { seed: 1, numRuns: 1500 })
})
