import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { correctScores, listNews, scoreDistributions } from '../../../src/main/features/news/news'
import { Random } from '../../../src/main/numerics/random'
import { openStore } from '../../../src/main/store/database'
import { importHeadlines, scoresIn } from '../../support/news'
import { useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const HEADLINES = [
  'Acme profit surges 100%',
  'Acme shares tumble after recall',
  'Acme did not beat estimates',
  'A quiet_day'
]

test('with no model the word list scores, and is named as such', () => {
  importHeadlines(sandbox, 'words', HEADLINES)
  expect(sandbox.run('score', '--dataset', 'words')).toMatch(/^Word list \(no language model\) scored 4 headlines/)
  expect([...scoresIn(sandbox, 'words').values()].map(([, sentiment]) => Math.sign(sentiment))).toEqual([1, -1, -1, 0])
})

test('a correction outlasts scoring, until it is taken back, and the filters see it', () => {
  importHeadlines(sandbox, 'corrected', HEADLINES)
  const store = openStore(sandbox.workspace)
  const dataset = 'corrected'
  const found = (filter) => listNews(store, { dataset, ...filter }).toArray()
  const [{ id }] = found({ search: 'SURGES' })
  correctScores(store, { dataset, id, scores: [1, -0.5, 2, 3, 4] })
  sandbox.run('score', '--dataset', dataset)

  expect(scoresIn(sandbox, dataset).get(HEADLINES[0])).toEqual([1, -0.5, 2, 3, 4])
  expect(found({ score: { name: 'sentiment', min: -1, max: -0.5 } }).map(({ corrected }) => corrected)).toEqual([
    true,
    false,
    false
  ])
  expect(['%', '_'].map((search) => found({ search }).length)).toEqual([1, 1])
  expect(found({ from: '2012-01-03', to: '2012-01-04' }).map(({ headline }) => headline)).toEqual(HEADLINES.slice(1, 3))
  expect(scoreDistributions(store, { dataset }).counts[0]).toEqual([0, 1, 0, 0, 1, 0, 0, 0, 0, 2, 0])

  correctScores(store, { dataset, id, scores: null })
  expect(scoresIn(sandbox, dataset).get(HEADLINES[0])[1]).toBeGreaterThan(0)
})

test('on the sample market news beats prices alone, and shuffling it removes the gain', () => {
  const { dataset } = sandbox.json('demo')
  sandbox.run('score', '--dataset', dataset)
  const [simulated, words] = sandbox.json('scorers', '--dataset', dataset)
  expect([simulated.kind, words.kind]).toEqual(['imported', 'words'])

  const news = sandbox.table('export', 'scores', '--dataset', dataset)
  const shuffled = Random.seeded(1)
    .shuffled(news)
    .map((row, index) => ({ ...row, published_utc: news[index].published_utc }))
  const files = [
    sandbox.write('p.csv', sandbox.run('export', 'prices', '--dataset', dataset)),
    sandbox.write('n.csv', Papa.unparse(shuffled))
  ]
  sandbox.run('import', ...files, '--dataset', 'shuffled')
  const mccOf = (run, ...options) => {
    if (options.length) sandbox.run('train', '--run', run, ...options)
    const { valid, test } = sandbox.json('evaluate', run)
    return (valid.mcc + test.mcc) / 2
  }
  const mcc = {
    news: mccOf('demo'),
    words: mccOf('words', '--dataset', dataset, '--scorer', String(words.id)),
    prices: mccOf('prices', '--dataset', dataset, '--scorer', 'none'),
    shuffled: mccOf('shuffled', '--dataset', 'shuffled')
  }
  expect(mcc.news).toBeGreaterThan(mcc.prices + 0.03)
  expect(mcc.words).toBeGreaterThan(mcc.prices + 0.02)
  expect(Math.abs(mcc.shuffled - mcc.prices)).toBeLessThan(0.015)
})
