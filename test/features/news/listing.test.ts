import { range, uniq } from 'es-toolkit'
import { beforeAll, expect, test } from 'vitest'
import { correctScores, listNews } from '../../../src/main/features/news/news'
import { Random } from '../../../src/main/numerics/random'
import { openStore } from '../../../src/main/store/database'
import { useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const TICKERS = ['7203.T', 'ACME', 'BP.L']
const ACCENTED = ['Nestlé gains', 'NESTLÉ GAINS', 'Nestle gains', 'Nestle\u0301 gains', 'Ørsted’s Straße', 'ГАЗПРОМ']
const dateOf = (day) => `2024-05-${String(day).padStart(2, '0')}`

let found
beforeAll(() => {
  const random = Random.seeded(1)
  // Two weeks, of which one has a long closure.
  const prices = TICKERS.flatMap((ticker) =>
    [6, 7, 8, 9, 10, 13, 17].map((day) => `${dateOf(day)},${ticker},${100 + day}`)
  )
  const news = range(300).map((index) => {
    const [day, hour, stock, mood] = random.uniforms(4)
    const time = index % 5 ? `T${String(Math.floor(24 * hour)).padStart(2, '0')}:00Z` : ''
    const scores = index % 7 ? `5,${(2 * mood - 1).toFixed(2)},5,5,5` : ',,,,'
    const headline = ACCENTED[index] ?? `Item ${index}`
    return `${dateOf(2 + Math.floor(20 * day))}${time},${TICKERS[Math.floor(3 * stock)]},${headline},${scores}`
  })
  const files = [
    sandbox.write('prices.csv', ['date,ticker,close', ...prices]),
    sandbox.write('news.csv', [
      'published_utc,ticker,headline,correlation,sentiment,importance,impact,duration',
      ...news
    ])
  ]
  sandbox.run('import', ...files, '--dataset', 'world')
  const store = openStore(sandbox.workspace)
  found = (query) => listNews(store, { dataset: 'world', ...query }).toArray()
  // One correction stands, and one is taken back.
  const [first, second] = found().filter(({ scores }) => scores)
  for (const { id } of [first, second]) correctScores(store, { dataset: 'world', id, scores: [0, 1, 0, 0, 0] })
  correctScores(store, { dataset: 'world', id: second.id, scores: null })
})

test('the date filter goes by the session that is shown, on every exchange and with or without a time', () => {
  const all = found()
  expect(all).toHaveLength(300)
  for (const date of range(1, 25).map(dateOf)) {
    expect(found({ from: date })).toEqual(all.filter(({ session }) => session >= date))
    expect(found({ to: date })).toEqual(all.filter(({ session }) => session <= date))
  }
})

test.each([
  ['session', ({ session }) => session],
  ['ticker', ({ ticker }) => ticker],
  ['headline', ({ headline }) => headline.replace(/[A-Z]/g, (letter) => letter.toLowerCase())],
  ['sentiment', ({ scores }) => scores?.[1]]
])('the pages of a sort by %s are cut from all the headlines, sorted', (by, valueOf) => {
  for (const descending of [false, true]) {
    const sort = { by, descending }
    const paged = range(0, 300, 70).flatMap((offset) => found({ sort, page: { offset, limit: 70 } }))
    const expected = found()
      .map(valueOf)
      .sort((a, b) => (descending ? -1 : 1) * (Number(a > b) - Number(a < b)))
    expect(paged.map(valueOf)).toEqual(expected)
    expect(paged).toEqual(found({ sort }))
    expect(uniq(found({ sort, ticker: 'ACME' }).map(({ ticker }) => ticker))).toEqual(['ACME'])
  }
})

test('a search overlooks case and accents, in what is typed and in the headline', () => {
  for (const search of ['nestle', 'nestlé', 'NESTLÉ', 'Nestle\u0301']) expect(found({ search })).toHaveLength(4)
  for (const search of ["orsted's strasse", 'øRSTED', 'газпром']) expect(found({ search })).toHaveLength(1)
})
