import { describe, expect, test } from 'vitest'
import { readDelivery } from '../../src/main/importing/delivery'
import { Notes } from '../../src/main/importing/notes'
import { useImports } from '../support/imports'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const newDataset = useImports(sandbox)

async function read(content, options = {}, name = 'ACME.csv') {
  const { news } = await readDelivery([sandbox.write(name, content)], options, new Notes())
  return news.map(({ ticker, publishedAt, timeKnown, headline }) =>
    [ticker, new Date(publishedAt).toISOString().slice(0, timeKnown ? 16 : 10), headline].join(' ')
  )
}

test("yfinance's news, flat and nested", async () => {
  const flat = { uuid: 'a', title: 'Up', providerPublishTime: 1710275400, relatedTickers: ['ACME', 'BOLT'] }
  const nested = {
    id: 'a',
    content: { title: 'Up', pubDate: '2024-03-12T20:30:00Z', provider: { displayName: 'Wire' } }
  }
  expect(await read(JSON.stringify([flat]), {}, 'old.json')).toEqual([
    'ACME 2024-03-12T20:30 Up',
    'BOLT 2024-03-12T20:30 Up'
  ])
  expect(await read(JSON.stringify([nested]), {}, 'ACME.json')).toEqual(['ACME 2024-03-12T20:30 Up'])
})

describe('of two times the later counts', () => {
  test.each([
    [',versionCreated', '2024-03-12 19:50:00.000,2024-03-12 21:30:00+00:00', '2024-03-12T21:30'],
    ['updated_at,published_at', '2024-03-12T21:30Z,2024-03-12T19:50Z', '2024-03-12T21:30'],
    ['published,updated', '2024-03-12T17:30-04:00,2024-03-12T19:50Z', '2024-03-12T21:30'],
    ['published,created', '2024-03-12T19:50Z,1710279000', '2024-03-12T21:30'],
    ['date,published', '2024-03-12T21:30Z,2024-03-12T19:50Z', '2024-03-12T21:30'],
    ['date,time,last modified', '2024-03-12,19:50,2024-03-12 21:30', '2024-03-12T21:30'],
    ['published,updated', '03/12/2024 19:50,03/13/2024 09:00', '2024-03-13T09:00'],
    ['published,updated', '2024-03-12T19:50Z,2024-03-14', '2024-03-14'],
    ['published,updated', '2024-03-12T19:50Z,null', '2024-03-12T19:50'],
    ['published,updated', ',2024-03-12T21:30Z', '2024-03-12T21:30'],
    ['id,updated', 'a,2024-03-12T21:30Z', '2024-03-12T21:30'],
    ['date,published', '2024-03-13,2024-03-12T21:30Z', '2024-03-12T21:30']
  ])('%s: %s', async (header, times, moment) =>
    expect(await read([`${header},title`, `${times},Up`], { timezone: 'UTC' })).toEqual([`ACME ${moment} Up`])
  )

  test('unless its column is ignored', async () => {
    const rows = ['published,updated,title', '2024-03-12T19:50Z,2024-03-12T21:30Z,Up']
    expect(await read(rows, { columns: { updated: 'ignore' } })).toEqual(['ACME 2024-03-12T19:50 Up'])
  })
})

describe('HTML entities', () => {
  const fileOf = (headline) => ['published,ticker,title', `2024-03-12T20:30Z,ACME,${headline}`]

  test.each([
    ['Acme&#39;s caf&eacute;&nbsp;&amp; bar&#x2019;s&nbsp;', "Acme's café & bar’s"],
    ['&lt;b&gt;Up&lt;/b&gt;', '<b>Up</b>'],
    ['AT&T; R&D&reg and S&P', 'AT&T; R&D&reg and S&P']
  ])('%s', async (written, headline) =>
    expect(await read(fileOf(written))).toEqual([`ACME 2024-03-12T20:30 ${headline}`])
  )

  test('a headline that was stored undecoded is not added again', async () => {
    const dataset = newDataset()
    await dataset.write('first.csv', fileOf('Acme &amp;amp; Bolt'))
    expect(await dataset.write('again.csv', fileOf('Acme &amp; Bolt'))).toMatch(/already has all of this/)
    expect(dataset.news().map(({ headline }) => headline)).toEqual(['Acme &amp; Bolt'])
  })
})
