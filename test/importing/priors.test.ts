import iconv from 'iconv-lite'
import writeWorkbook from 'write-excel-file/node'
import { expect, test } from 'vitest'
import { readPrior } from '../../src/main/importing/prior'
import { stated } from '../support/markets'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const TICKERS = new Set(['ACME', 'BOLT-B', 'SUM', '009901.SZ', 'TWIN-A', 'TWIN.A', 'VANE.L'])
const HEADER = 'source,target,lag,belief,confidence,from,note'
const read = (content, options = {}, name = 'prior.csv') => readPrior(sandbox.write(name, content), TICKERS, options)

const ROW = 'ACME,BOLT-B,1,present,0.755,2024-05-31,Café crème à côté'
const CLEAN = [
  stated('ACME', 'BOLT-B', 1, 'present', { confidence: 0.755, from: '2024-05-31', note: 'Café crème à côté' })
]

test.each([
  ['a row of totals', [HEADER, ROW, 'Total,,1,,0.755,,']],
  ['totals with no label', [HEADER, ROW, ',,1,,0.755,,']],
  [
    'a title and remarks',
    ['Supply chain, 2024', '', HEADER, '# checked, twice, by hand, in May', ROW, 'Source: filings']
  ],
  ['a percentage', [HEADER, ROW.replace('0.755', '75.5%')]],
  ['a heading in percent', [HEADER.replace('confidence', 'Confidence (%)'), ROW.replace('0.755', '75.5')]],
  ["Bloomberg's tickers", [HEADER, ROW.replace('ACME,BOLT-B', 'ACME US Equity,BOLT/B US Equity')]],
  ['another mark of the share class', [HEADER, ROW.replace('BOLT-B', 'bolt.b')]],
  [
    'Windows-1252, semicolons and decimal commas',
    iconv.encode(
      `${HEADER.replaceAll(',', ';')}\nACME;BOLT B;1,0;Present;75,5 %;31.05.2024;Café crème à côté`,
      'win1252'
    )
  ]
])('a prior with %s', async (_, content) => expect(await read(content)).toEqual(CLEAN))

test('a workbook', async () => {
  const from = { value: new Date('2024-05-31'), format: 'dd/mm/yyyy' }
  const row = ['ACME', 'BOLT-B', 1, 'present', { value: 0.755, format: '0%' }, from, 'Café crème à côté']
  const workbook = await writeWorkbook([['Supply chain'], HEADER.split(','), row, ['Total', null, 1]]).toBuffer()
  expect(await read(workbook, {}, 'prior.xlsx')).toEqual(CLEAN)
})

test('SUM is a ticker, and a code may lose its zeros and its exchange', async () =>
  expect(await read([HEADER, 'SUM,9901,,absent,,N/A,'])).toEqual([stated('SUM', '009901.SZ', null, 'absent')]))

test.each([
  ['SUM,ACME,1,', /line 2: the belief must be/],
  ['ACME US Equity,,,', /line 2: the belief must be/],
  ['TWIN/A,ACME,1,present', /lacks: TWIN\/A/],
  ['VANE,ACME,1,present', /lacks: VANE/]
])('%s is refused', async (row, message) => await expect(read([HEADER, row])).rejects.toThrow(message))

test('short dates are asked about, since those of a prior need not lie close together', async () => {
  const rows = [HEADER, 'ACME,SUM,1,present,,15/03/24,', 'ACME,SUM,1,absent,,15/06/21,']
  await expect(read(rows)).rejects.toThrow(expect.objectContaining({ option: 'dateOrder' }))
  expect((await read(rows, { dateOrder: 'dmy' })).map(({ from }) => from)).toEqual(['2024-03-15', '2021-06-15'])
})
