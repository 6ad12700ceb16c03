import { gzipSync } from 'node:zlib'
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { parquetWriteBuffer } from 'hyparquet-writer'
import writeWorkbook from 'write-excel-file/node'
import { describe, expect, test } from 'vitest'
import { readDelivery } from '../../src/main/importing/delivery'
import { Notes } from '../../src/main/importing/notes'
import { previewOf } from '../../src/main/importing/preview'
import { toBars } from '../../src/main/market/bars'
import { barOn } from '../support/markets'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const read = (name, content, options = {}) => readDelivery([sandbox.write(name, content)], options, new Notes())
const barsOf = async (...args) => toBars((await read(...args)).prices.get('ACME'))
const momentsOf = async (...args) => (await read(...args)).news.map((item) => new Date(item.publishedAt).toISOString())
const parquetOf = (columnData, more = {}) => new Uint8Array(parquetWriteBuffer({ columnData, ...more }))

const CSV = 'date,close\n2024-03-04,10\n'
const BARS = [barOn('2024-03-04', { close: 10 })]
const PARQUET = parquetOf([
  { name: 'date', data: ['2024-03-04'] },
  { name: 'close', data: [10] }
])

describe('gzip', () => {
  test.each([
    ['ACME.csv.gz', gzipSync(CSV)],
    ['ACME.JSON.GZ', gzipSync('[{"date":"2024-03-04","close":10}]')],
    ['ACME.parquet.gz', gzipSync(PARQUET)],
    ['ACME.parquet.gzip', PARQUET],
    ['joined/ACME.csv.gz', Buffer.concat([gzipSync(CSV.slice(0, 15)), gzipSync(CSV.slice(15))])],
    ['gzip-inside.zip', zipSync({ 'ACME.csv.gz': gzipSync(CSV) })],
    ['zip-inside.zip.gz', gzipSync(zipSync({ 'ACME.csv': strToU8(CSV) }))]
  ])('reads %s', async (name, content) => expect(await barsOf(name, content)).toEqual(BARS))

  test('counts the unpacked size of a file in a folder', async () => {
    sandbox.write('folder/ACME.csv.gz', gzipSync(CSV))
    expect(await previewOf([sandbox.path('folder')], {}, {})).toMatchObject({
      bytes: CSV.length,
      tables: [{ kind: 'prices' }]
    })
  })

  test.each([
    ['cut.csv.gz', gzipSync(CSV).subarray(0, 20), /cut.csv.gz cannot be read as gzip/],
    ['set.tar.gz', gzipSync(Buffer.alloc(1024)), /tar archive. Unpack it/],
    [
      'huge.csv.gz',
      Buffer.concat(Array(501).fill(gzipSync(Buffer.alloc(2 ** 20)))),
      /huge.csv.gz is larger than 500 MB/
    ]
  ])('refuses %s', async (name, content, message) => await expect(read(name, content)).rejects.toThrow(message))
})

describe('time counted from 1970', () => {
  // As a number, either would round up to the close.
  test.each(['1710273599999999', '1710273599999999999'])('%s is before the close in every format', async (count) => {
    const files = {
      'ACME.csv': ['timestamp,title', `${count},Up`],
      'ACME.json': `[{"timestamp": ${count}, "title": "Up"}]`,
      'ACME.parquet': parquetOf([
        { name: 'timestamp', data: [BigInt(count)] },
        { name: 'title', data: ['Up'] }
      ])
    }
    for (const [name, content] of Object.entries(files))
      expect(await momentsOf(name, content)).toEqual(['2024-03-12T19:59:59.999Z'])
  })

  test.each(['1709528400000000000', '1709528400000000.0', '1.7095284e+18'])('%s dates a price', async (count) =>
    expect(await barsOf('ACME.csv', ['date,close', `${count},10`])).toEqual(BARS)
  )

  test('a count that a spreadsheet has cut short is refused', async () =>
    await expect(read('ACME.csv', ['date,close', '1.71E+18,10'])).rejects.toThrow(/is not a date/))

  // Written by pyarrow with use_deprecated_int96_timestamps: the timestamp 2024-03-03 15:00 UTC and the close 10.
  const INT96 = Buffer.from(
    'UEFSMRUGFRwVHFwVAhUAFQIVABUEFQASHAAAAAIBAGDR2hwxAADViiUAFQYVFBUUXBUCFQAVAhUAFQQVABIcAAAAAgEAAAAAAAAkQBUEGTw1' +
      'ABgGc2NoZW1hFQQAFQYlAhgEZGF0ZQAVCiUCGAVjbG9zZQAWAhkcGSwmABwVBhklBgAZGARkYXRlFQAWAhZMFkwmCEkcFQAVABUCADwpBhkm' +
      'AAIAAAAmABwVChklBgAZGAVjbG9zZRUAFgIWRBZEJlRJHBUAFQAVAgA8KQYZJgACAAAAFpABFgImCBaQAQAoIHBhcnF1ZXQtY3BwLWFycm93' +
      'IHZlcnNpb24gMjcuMC4wGSwcAAAcAAAAvwAAAFBBUjE=',
    'base64'
  )

  test("Spark's INT96 is UTC, so Tokyo's midnight is not the day before", async () =>
    expect(await barsOf('ACME.parquet', INT96, { exchange: 'tokyo' })).toEqual(BARS))
})

describe.each(['date1904="1"', 'date1904="true"', "date1904 = 'true'"])('a workbook with %s', (flag) => {
  async function workbookOf(rows) {
    const files = unzipSync(await writeWorkbook(rows).toBuffer())
    const settings = strFromU8(files['xl/workbook.xml'])
      .replace(/<workbookPr[^>]*>/, '')
      .replace('<sheets', `<workbookPr ${flag}/><sheets`)
    return zipSync({ ...files, 'xl/workbook.xml': strToU8(settings) })
  }
  const MARCH_4 = 43893
  const date = { value: MARCH_4, format: 'yyyy-mm-dd' }

  test.each([date, MARCH_4])('counts %j from 1904', async (cell) =>
    expect(
      await barsOf(
        'ACME.xlsx',
        await workbookOf([
          ['Date', 'Close'],
          [cell, 10]
        ])
      )
    ).toEqual(BARS)
  )

  test('joins a column of times to the date', async () => {
    const workbook = await workbookOf([
      ['Date', 'Time', 'Headline'],
      [date, { value: 0.6875, format: 'hh:mm' }, 'Up']
    ])
    expect(await momentsOf('ACME.xlsx', workbook, { timezone: 'UTC' })).toEqual(['2024-03-04T16:30:00.000Z'])
  })
})

describe('a point before three digits', () => {
  const closesOf = async (rows, options) =>
    (await barsOf('ACME.csv', ['date,close,volume', `2024-03-04,${rows[0]}`, `2024-03-05,${rows[1]}`], options)).map(
      ({ close }) => close
    )

  test.each([[['1.220,', '985,']], [['985,', '€1.220,']], [['12,1.220', '13,985']]])(
    'is asked about in %j',
    async (rows) =>
      await expect(closesOf(rows)).rejects.toThrow(
        expect.objectContaining({ option: 'decimal', message: expect.stringMatching(/1.220 could be 1220 or 1.220/) })
      )
  )

  test.each([
    [['1.220,', '985,'], { decimal: 'comma' }, [1220, 985]],
    [['1.220,', '985,'], { decimal: 'point' }, [1.22, 985]],
    [['1.220,', '0.985,'], {}, [1.22, 0.985]],
    [['1.220,985', '1.230,985'], {}, [1.22, 1.23]],
    [['120.125,', '121,'], {}, [120.125, 121]]
  ])('is read in %j with %j', async (rows, options, closes) => expect(await closesOf(rows, options)).toEqual(closes))
})

test.each([[[]], [['Kurse, täglich, in Euro, ohne Gewähr', '']]])(
  'unknown headings stay divided at semicolons under %j',
  async (title) => {
    const file = sandbox.write('ACME.csv', [
      ...title,
      'Wann;Erstes;Letztes',
      '2024-03-04;9,5;10,0',
      '2024-03-05;9,6;10,5'
    ])
    const { tables } = await previewOf([file], { columns: { Erstes: 'open' } }, {})
    expect(tables[0].columns.map(({ heading }) => heading).slice(1)).toEqual(['Erstes', 'Letztes'])
    expect(tables[0].rows[0]).toEqual(['2024-03-04', '9,5', '10,0'])
  }
)
