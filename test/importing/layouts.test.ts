import { zipSync } from 'fflate'
import { parquetWriteBuffer } from 'hyparquet-writer'
import { describe, expect, test } from 'vitest'
import writeWorkbook from 'write-excel-file/node'
import { useImports } from '../support/imports'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const newDataset = useImports(sandbox)
const closesOf = (dataset) => dataset.prices().map(({ date, ticker, close }) => `${ticker} ${date.slice(5)} ${close}`)
const BOTH = ['ACME 05-13 10.5', 'ACME 05-14 11', 'BOLT 05-13 20.25', 'BOLT 05-14 21']
const MONDAY = new Date('2024-05-13')
const TUESDAY = new Date('2024-05-14')
const bytes = (text) => new TextEncoder().encode(text)

async function read(name, content, options) {
  const dataset = newDataset()
  const notes = await dataset.write(name, content, options)
  return Object.assign(dataset, { notes })
}

describe('two stocks in one file', () => {
  test.each([
    ['a column each', 'a.csv', ['Prices of 13 May', 'Date;ACME;BOLT', '13.05.2024;10,5;20,25', '14.05.2024;11;21']],
    ['a column each, under no name for the date', 'a.csv', [',ACME,BOLT', '2024-05-13,10.5,20.25', '2024-05-14,11,21']],
    [
      'fields over tickers',
      'a.csv',
      ['Price,Close,Close', 'Ticker,ACME,BOLT', 'Date,,', '2024-05-13,10.5,20.25', '2024-05-14,11,21']
    ],
    [
      'tickers over fields',
      'a.csv',
      ['Ticker,ACME,ACME,BOLT,BOLT', 'Price,Open,Close,Open,Close', '2024-05-13,1,10.5,2,20.25', '2024-05-14,1,11,2,21']
    ],
    [
      'each with its own dates',
      'a.csv',
      ['ACME UW Equity,,,BOLT.N,', 'Date,PX_LAST,,Date,PX_LAST', '45425,10.5,,45426,21', '45426,11,,45425,20.25']
    ],
    [
      'tickers inside the headings',
      'a.csv',
      ['Date,ACME.Close,Close_BOLT', '2024-05-13,10.5,20.25', '2024-05-14,11,21']
    ],
    [
      'fields merged over tickers',
      'a.csv',
      [
        'Price,Close,,Open,',
        'Ticker,ACME,BOLT,ACME,BOLT',
        'Date,,,,',
        '2024-05-13,10.5,20.25,1,2',
        '2024-05-14,11,21,1,2'
      ]
    ],
    ['years first in two digits', 'a.csv', ['date,close_acme,close_bolt', '24/05/13,10.5,20.25', '24/05/14,11,21']],
    [
      'a footer',
      'a.csv',
      [
        'symbol,date,close',
        'ACME,13 mai 2024,10.5',
        'ACME,14 mai 2024,11',
        'BOLT,2024年5月13日,20.25',
        'BOLT,14. Mai 2024,21',
        'Total,,62.75',
        'Source: a vendor'
      ]
    ],
    [
      'JSON lists by ticker',
      'a.json',
      JSON.stringify({
        status: 'ok',
        data: {
          ACME: [
            { date: '2024-05-13', close: 10.5 },
            { date: '2024-05-14', close: 11 }
          ],
          BOLT: { '2024-05-13': { '4. close': '20.25' }, '2024-05-14': { '4. close': '21' } }
        }
      })
    ],
    [
      'JSON columns',
      'a.json',
      JSON.stringify({ ACME: { [+MONDAY]: 10.5, [+TUESDAY]: 11 }, BOLT: { [+MONDAY]: 20.25, [+TUESDAY]: 21 } })
    ],
    [
      'Parquet',
      'a.parquet',
      Buffer.from(
        parquetWriteBuffer({
          columnData: [
            { name: "('Close', 'ACME')", data: [10.5, 11] },
            { name: "('Close', 'BOLT')", data: [20.25, 21] },
            { name: 'Date', data: [MONDAY, TUESDAY] }
          ]
        })
      )
    ],
    [
      'a zip',
      'a.zip',
      zipSync({
        'x/ACME Historical Data (1).csv': bytes('Date,Price\n2024-05-13,10.5\n2024-05-14,11'),
        'x/bolt_us_d.csv': bytes('Data,Zamkniecie\n2024-05-13,20.25\n2024-05-14,21'),
        '__MACOSX/x/a.csv': new Uint8Array([0, 255])
      })
    ]
  ])('%s', async (_, name, content) => expect(closesOf(await read(name, content))).toEqual(BOTH))

  test('a workbook with a tab each', async () => {
    const tab = (sheet, closes) => ({
      sheet,
      dateFormat: 'yyyy-mm-dd',
      data: [['Summary'], ['High', 99], ['Date', 'Close'], [MONDAY, closes[0]], [TUESDAY, closes[1]]]
    })
    const workbook = await writeWorkbook([tab('ACME', [10.5, 11]), tab('BOLT', [20.25, 21])], {
      dateFormat: 'yyyy-mm-dd'
    }).toBuffer()
    expect(closesOf(await read('book.xlsx', workbook))).toEqual(BOTH)
  })

  test('files of one field each complete one another', async () => {
    const dataset = newDataset()
    await dataset.add(
      ['close', 'volume'].map((field, at) =>
        sandbox.write(`fields/${field}.csv`, ['Date,LOW,BOLT', `2024-05-13,${at + 1},${at + 5}`])
      )
    )
    expect(dataset.prices()).toMatchObject([
      { ticker: 'BOLT', close: '5', volume: '6' },
      { ticker: 'LOW', close: '1', volume: '2' }
    ])
  })

  test.each([
    [
      'one table under another',
      ['ACME US Equity', 'Date,Close', '2024-05-13,1', 'BOLT US Equity', 'Date,Close', '2024-05-14,1'],
      /a table for BOLT US Equity begins/
    ],
    [
      'dots that make a weekend trade',
      ['Date,Close', '03.07.2024,1', '03.08.2024,1'],
      /Only month first keeps to weekdays/
    ],
    ["a UTC time that is Europe's midnight", ['Date,Close', '2024-06-11T23:00:00Z,1'], /Name the exchange/]
  ])('%s is not guessed at', (_, rows, message) => expect(read('a.csv', rows)).rejects.toThrow(message))

  test('a stock that lists late is kept', async () => {
    const rows = Array.from({ length: 130 }, (_, day) => `${45_000 + day},1,${day < 129 ? 'null' : 2}`)
    expect(closesOf(await read('a.csv', ['Date,ACME,BOLT', ...rows])).at(-1)).toMatch(/^BOLT .* 2$/)
  })

  test('columns that repeat under no ticker are refused', () =>
    expect(read('a.csv', ['Date,Close,Date,Close', '2024-05-13,1,2024-05-13,2'])).rejects.toThrow(
      /each needs its ticker above it/
    ))
})

describe("a vendor's habits", () => {
  test('lots and lost zeros, in GBK', async () => {
    const header = Buffer.from('c8d5c6da2cb9c9c6b1b4fac2eb2cbfaac5cc2ccad5c5cc2cb3c9bdbbc1bf2cb3c9bdbbb6ee', 'hex')
    const dataset = await read('a.csv', Buffer.concat([header, bytes('\n2024/5/13,42,9,10,3.3,3300')]))
    expect(dataset.prices()).toMatchObject([{ ticker: '000042', open: '9', close: '10', volume: '330' }])
    expect(dataset.data().stocks[0].exchange).toBe('shanghai')
  })
  test('a quote for a price, and a split factor', async () => {
    const dataset = await read('a.csv', [
      'date,TICKER,PRC,VOL,CFACPR',
      '20240513,ACME,-21,1.5K,2',
      '20240514,ACME,11,2M,1'
    ])
    expect(dataset.prices()).toMatchObject([
      { close: '21', adj_close: '10.5', volume: '1500' },
      { adj_close: '11', volume: '2000000' }
    ])
    expect(dataset.health()).toEqual([])
  })
  test('an early clock is corrected on both sides of a change of clocks, and midnight stays unknown', async () => {
    const rows = [
      'Date,Article_title,Stock_symbol',
      '2023-01-10 07:00:00 UTC,A,ACME',
      '2023-07-10 07:00:00 UTC,B,ACME',
      '2023-08-10 00:00:00 UTC,C,ACME'
    ]
    await expect(read('a.csv', rows)).rejects.toThrow(/early, here by 10 hours/)
    const times = (await read('a.csv', rows, { clock: 'correct' })).news().map((item) => item.published_utc)
    expect(times).toEqual(['2023-01-10T17:00:00Z', '2023-07-10T15:00:00Z', '2023-08-10'])
  })
  test.each([
    ['windows-1252', Buffer.from('date,ticker,title\n2024-05-13,ACME,Acme\x92s caf\xe9 earns \x805 a share', 'latin1')],
    ['utf-16', Buffer.from('\uFEFFdate\tticker\ttitle\r\n2024-05-13\tACME\tAcme’s café earns €5 a share', 'utf16le')]
  ])('text in %s', async (_, content) =>
    expect((await read('a.csv', content)).news()[0].headline).toBe('Acme’s café earns €5 a share')
  )
})

describe('what the user says', () => {
  test('is remembered for the same columns in the same data set', async () => {
    const dataset = newDataset()
    await expect(dataset.write('X.csv', ['Tag,Wert', '02/04/2024,1'])).rejects.toMatchObject({ option: 'columns' })
    await dataset.write('X.csv', ['Tag,Wert', '02/04/2024,1'], {
      columns: { Wert: 'close' },
      dateOrder: 'dmy',
      map: { x: 'ACME' }
    })
    expect(await dataset.write('X.csv', ['Tag,Wert', '03/04/2024,1.1'])).toMatch(/Answers remembered.*dmy/)
    expect(closesOf(dataset)).toEqual(['ACME 04-02 1', 'ACME 04-03 1.1'])
    await expect(dataset.write('X.csv', ['Date,Close', '05/04/2024,1'])).rejects.toMatchObject({ option: 'dateOrder' })
  })
  test('gives way to what a file proves', async () =>
    expect(closesOf(await read('A.csv', ['Date,Close', '05/06/2024,1', '05/13/2024,1'], { dateOrder: 'dmy' }))).toEqual(
      ['A 05-06 1', 'A 05-13 1']
    ))
})

describe('news finds its stock', () => {
  const tickersOf = (dataset) =>
    dataset
      .news()
      .map(({ ticker, headline }) => `${ticker} ${headline}`)
      .sort()
  const PRICES = [
    'date,ticker,company,close',
    '2024-05-13,600001.SS,星河酒业,1',
    '2024-05-13,TGT,Target Corp.,1',
    '2024-05-13,BRK-B,,1'
  ]

  test.each([[['prices', 'news']], [['news', 'prices']]])(
    'by code, class or company, in the order %j',
    async (order) => {
      const dataset = newDataset()
      const files = {
        prices: PRICES,
        news: [
          'date,ticker,title',
          '2024-05-13,"600001,BRK.B",a',
          '2024-05-13,星河酒业,b',
          '2024-05-13,Target,c',
          '2024-05-13,,d'
        ]
      }
      for (const name of order) await dataset.write(`${name}.csv`, files[name])
      expect(tickersOf(dataset)).toEqual(['600001.SS a', '600001.SS b', 'BRK-B a', 'TGT c'])
      expect(await dataset.write('news.csv', files.news)).toMatch(/already has all/)
    }
  )

  test('in a zone that a heading gives, among quotation marks that quote no cell', async () => {
    const dataset = await read('n.tsv', [
      'Published Date\tTime (GMT-5)\tTicker\tTitle',
      '2024-01-10\t16:30\tA\t"Big" win'
    ])
    expect(dataset.news()).toMatchObject([{ published_utc: '2024-01-10T21:30:00Z', headline: '"Big" win' }])
  })

  test('by the names in a headline, when asked to', async () => {
    const dataset = await read('p.csv', PRICES)
    const feed = JSON.stringify({
      items: ['Analyst lifts target', 'Target and Berkshire rise', '星河酒业涨停'].map((title) => ({
        title,
        seendate: '20240513T120000Z'
      }))
    })
    await expect(dataset.write('feed.json', feed)).rejects.toMatchObject({ option: 'assign' })
    await dataset.write('feed.json', feed, { assign: 'company', map: { Berkshire: 'BRK-B' } })
    expect(tickersOf(dataset)).toEqual([
      '600001.SS 星河酒业涨停',
      'BRK-B Target and Berkshire rise',
      'TGT Target and Berkshire rise'
    ])
  })

  test('by a later mapping, which an earlier version does not see', async () => {
    const dataset = await read('p.csv', PRICES)
    await dataset.write('n.csv', ['date,ticker,title', '2024-05-13,OLD,a'])
    expect(dataset.health()).toMatchObject([{ kind: 'orphanNews', ticker: 'OLD' }])
    await expect(dataset.repair({ map: { OLD: 'NONE' } })).rejects.toThrow(/cannot be mapped/)
    await dataset.repair({ map: { old: 'tgt' } })
    expect([tickersOf(dataset), dataset.health()]).toEqual([['TGT a'], []])
    expect([...dataset.data(2).newsCounts()]).toEqual([['OLD', 1]])
  })
})

describe('a zip is refused', () => {
  const one = { 'A.csv': bytes('date,close\n2024-05-13,1') }
  function claiming(size) {
    const zip = Buffer.from(zipSync({ 'A.csv': bytes('date,close\n' + '2024-05-13,1\n'.repeat(99)) }))
    zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02') + 24)
    return zip
  }
  test.each([
    ['that reaches outside its folder', zipSync({ '../A.csv': one['A.csv'] }), /invalid relative path/],
    [
      'that is nested too deep',
      [1, 2, 3].reduce((inner) => zipSync({ 'a.zip': inner }), zipSync(one)),
      /zip inside three others/
    ],
    ['that would unpack too large', claiming(2 ** 30), /larger than 500 MB when unpacked/],
    ['that holds more than it says', claiming(20), /too many bytes/],
    ['that is cut short', zipSync(one).slice(0, 50), /cannot be read as a zip/]
  ])('%s', (_, zip, message) => expect(read('a.zip', zip)).rejects.toThrow(message))
})
