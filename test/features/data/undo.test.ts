import { omit } from 'es-toolkit'
import { expect, test } from 'vitest'
import { deleteDatasetRows } from '../../../src/main/store/datasets'
import { latestRevision, listScorers, saveScorer, scoreCache } from '../../../src/main/store/scores'
import { useImports } from '../../support/imports'
import { useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const newDataset = useImports(sandbox)

const AMBIGUOUS = ['Date,Close', '01/02/2024,10', '02/02/2024,11', '05/02/2024,12']
const scored = (...rows) => [
  'published,ticker,headline,correlation,sentiment,importance,impact,duration',
  ...rows.map(([headline, score]) => `2024-02-01T12:00:00Z,ACME,${headline},${score ? `5,${score},5,5,5` : ',,,,'}`)
]

function scoresIn(dataset, version, revision = latestRevision(dataset.store)) {
  const scorerId = dataset.store.db.prepare("SELECT id FROM scorers WHERE facts ->> 'kind' = 'imported'").pluck().get()
  const items = dataset.data(version).news({ scorerId: scorerId ?? null, revision })
  return Object.fromEntries(items.map(({ headline, features }) => [headline, features?.[1] ?? null]))
}

function contentsOf(dataset) {
  const totals = omit(dataset.summary(), ['version'])
  const { stocks } = dataset.data()
  return { totals, stocks, prices: dataset.prices(), scores: scoresIn(dataset), health: dataset.health() }
}

test('a first import in the wrong date order goes, with its answers', async () => {
  const dataset = newDataset()
  await dataset.write('ACME.csv', AMBIGUOUS, { dateOrder: 'mdy', map: { ACME: 'WRONG' }, benchmark: 'acl18' })
  await dataset.undo()
  expect(dataset.summary()).toMatchObject({ version: 2, stocks: 0, prices: 0, range: null, benchmark: null })
  await expect(dataset.undo()).rejects.toMatchObject({ code: 'nothing-to-undo' })
  await expect(dataset.write('ACME.csv', AMBIGUOUS)).rejects.toMatchObject({ option: 'dateOrder' })
  await dataset.write('ACME.csv', AMBIGUOUS, { dateOrder: 'dmy' })
  expect(dataset.prices().map(({ ticker, date }) => `${ticker} ${date}`)).toEqual([
    'ACME 2024-02-01',
    'ACME 2024-02-02',
    'ACME 2024-02-05'
  ])
  expect(dataset.data(1).tickers).toEqual(['WRONG'])
})

test('each undoing gives back all that was there before, and the same change can be made again', async () => {
  const dataset = newDataset()
  await dataset.write('ACME.csv', AMBIGUOUS, { dateOrder: 'dmy' })
  const changes = [
    () => dataset.write('a.csv', scored(['Old', 0.5], ['Unscored'])),
    () => dataset.write('ACME.csv', ['Date,Close', '05/02/2024,12.1', '06/02/2024,6.05', '07/02/2024,6']),
    () => dataset.repair({ splits: 'keep' }),
    () => dataset.write('b.csv', scored(['Old', -0.5], ['Unscored', 1], ['New', 0.25])),
    () => dataset.write('list.csv', ['ticker,sector,exchange', 'ACME,Energy,LSE', 'ZED,Banks,LSE']),
    () => dataset.repair({ splits: 'adjust' })
  ]
  const states = [contentsOf(dataset)]
  for (const change of changes) {
    await change()
    expect(contentsOf(dataset)).not.toEqual(states.at(-1))
    states.push(contentsOf(dataset))
  }
  const revision = latestRevision(dataset.store)
  await expect(dataset.undo({ version: 2 })).rejects.toMatchObject({ code: 'not-last' })
  for (const state of states.slice(0, -1).reverse()) {
    await dataset.undo()
    expect(contentsOf(dataset)).toEqual(state)
  }
  expect(listScorers(dataset.store, dataset.summary().id)).toEqual([])
  expect(scoresIn(dataset, 7, revision)).toEqual({ Old: -0.5, Unscored: 1, New: 0.25 })

  for (const [step, change] of changes.entries()) {
    await change()
    expect(contentsOf(dataset)).toEqual(states[step + 1])
  }
})

test('scores that were taken back count once when they come again', async () => {
  const dataset = newDataset()
  await dataset.write('a.csv', scored(['Old', 0.5], ['Unscored']))
  await dataset.write('b.csv', scored(['Unscored', 1]))
  await dataset.undo()
  expect(dataset.summary().scoredNews).toBe(1)
  await dataset.write('b.csv', scored(['Unscored', 1]))
  expect(dataset.summary().scoredNews).toBe(2)
})

test("deleting a data set keeps a teacher's cached scores", async () => {
  const dataset = newDataset()
  await dataset.write('a.csv', scored(['Old', 0.5]))
  const teacher = saveScorer(dataset.store, { kind: 'endpoint', label: 'Teacher', width: 1, provenance: {} })
  scoreCache(dataset.store, teacher).set('Paid for', Float32Array.of(3))
  deleteDatasetRows(dataset.store, dataset.summary().id)
  expect(scoreCache(dataset.store, teacher).get('Paid for')).toEqual(Float32Array.of(3))
})

test('the commands rehearse an import and undo it, and a run trained on it keeps its results', () => {
  const rows = Array.from({ length: 400 }, (_, row) => {
    const date = new Date(Date.UTC(2023, 0, 2 + (row >> 1))).toISOString().slice(0, 10)
    return `${date},${'AB'[row % 2]},${(100 + 3 * Math.sin(row * row)).toFixed(2)}`
  })
  const file = sandbox.write('market.csv', ['date,ticker,close', ...rows])
  expect(sandbox.json('import', file, '--dataset', 'cli', '--dry-run')).toMatchObject([
    { ticker: 'A', isNew: true, added: 200 },
    { ticker: 'B', isNew: true, added: 200 }
  ])
  expect(sandbox.json('import', file, '--dataset', 'cli')).toMatchObject({ version: 1 })
  sandbox.json('train', '--dataset', 'cli', '--run', 'r', '--epochs', '1')
  const before = sandbox.json('backtest', 'r', '--top', '1')
  expect(sandbox.json('undo', '--dataset', 'cli')).toMatchObject({ version: 2, stocks: 0 })
  expect(sandbox.json('backtest', 'r', '--top', '1')).toEqual(before)
  expect(sandbox.refusal('predict', 'r')).toMatch(/was undone/)
  expect(sandbox.json('history', '--dataset', 'cli')).toMatchObject([
    { change: 'Undid version 1' },
    { change: 'Imported market.csv', undoneIn: 2 }
  ])
}, 60_000)
