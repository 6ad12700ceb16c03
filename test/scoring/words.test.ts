import { expect, test } from 'vitest'
import { requireDataset } from '../../src/main/features/data/market-data'
import { itemReader } from '../../src/main/features/news/scoring-items'
import { FIRST_WORD_RULES, openWordScorer } from '../../src/main/scoring/word-scorer'
import { openStore } from '../../src/main/store/database'
import { saveFeatures, saveScorer } from '../../src/main/store/scores'
import { importHeadlines, scoresIn } from '../support/news'
import { QUICK, useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const scoresOf = (scorer, items) => scorer.score(items.map((item) => scorer.textOf(item)))

test.each([
  ['The Coca-Cola Company', 'KO', ['Coca-Cola lifts its dividend', 'rt $ ko is up'], ['The market falls']],
  ['The Walt Disney Company', 'DIS', ['Disney beats estimates'], ['The company that failed']],
  ['Home Depot, Inc. (The)', 'HD', ['HOME DEPOT BEATS', 'Sales rise at HD'], ['Home sales fall']],
  ['Bank of America Corp', 'BAC', ['Bank of America gains'], ['Bank of England holds rates', 'America votes']],
  ['General Electric', 'GE', ['General Electric gains', 'GE gains'], ['General Motors gains']],
  ['A. O. Smith', 'AOS', ['A.O. Smith gains'], ['A quiet day']],
  ['AT&T Inc.', 'T', ['AT&T gains', 'Buy $T'], ["Stocks don't close at a high"]],
  ["L'Oréal S.A.", 'OR.PA', ['L’Oreal gains'], ['Up or down']],
  ['Target Corporation', 'TGT', ['Target gains'], ['Apple price target raised']],
  ['Agilent Technologies', 'A', ['agilent gains', 'Upgraded (NYSE: A)'], ['A rally in technologies']],
  ['ALL', 'ALL', ['ALL gains', '$all gains'], ['All stocks fall', 'ALL STOCKS FALL']],
  ['RELIANCE.NS', 'RELIANCE.NS', ['Reliance gains'], ['Tata gains']]
])('the word list knows which headlines are about %s', async (stock, ticker, about, unrelated) => {
  const items = [...about, ...unrelated].map((headline) => ({ stock, ticker, headline }))
  const related = (await scoresOf(openWordScorer(), items)).map(([correlation]) => correlation)
  expect(related).toEqual([...about.map(() => 9), ...unrelated.map(() => 4)])
})

test('a run that learned from the earlier rules keeps its forecasts, and its new headlines are scored as before', async () => {
  importHeadlines(sandbox, 'old', ['Acme profit surges', 'The market tumbles'])
  sandbox.run('import', sandbox.write('the.csv', ['ticker,company', 'S000,The Acme Company']), '--dataset', 'old')
  const store = openStore(sandbox.workspace)
  const dataset = requireDataset(store, 'old')
  const earlier = openWordScorer(FIRST_WORD_RULES)
  const items = itemReader(store, dataset)(null, {}).toArray()
  const features = await scoresOf(earlier, items)
  const id = saveScorer(store, earlier.facts)
  saveFeatures(
    store,
    dataset.id,
    id,
    items.map((item, index) => ({ id: item.id, features: features[index] }))
  )
  // As the first release stored it.
  expect(store.db.prepare('SELECT key FROM scorers').pluck().get()).toBe(
    'd6a1630a32d231b54772b0cf7152ca709de308113fa1224e11ec7259325b22db'
  )
  sandbox.run('train', '--dataset', 'old', '--run', 'old', ...QUICK)
  const forecast = () => sandbox.run('predict', 'old', '--from', '2012-09-20', '--to', '2012-09-28')
  const before = forecast()

  const later = sandbox.write('later.csv', ['published_utc,ticker,headline', '2012-10-04T15:00Z,S000,The rally ends'])
  sandbox.run('import', later, '--dataset', 'old')
  sandbox.run('score', '--dataset', 'old', '--words')
  const related = (...options) => [...scoresIn(sandbox, 'old', ...options).values()].map(([correlation]) => correlation)
  expect(related()).toEqual([9, 4, 4])
  expect(related('--scorer', String(id))).toEqual([4, 9, 9])
  expect(forecast()).toBe(before)
  expect(sandbox.run('scorers', '--dataset', 'old')).toMatch(
    /no language model.*\n.*earlier rules.*Score with the word/
  )
})
