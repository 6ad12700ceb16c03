import { writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { hasArchive, Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { hasModels, MODELS, WITHOUT_MODELS } from '../../scripts/test-models.ts'
import { launch } from './app.ts'

let sandbox
test.beforeEach(() => (sandbox = new Sandbox()))
test.afterEach(() => sandbox.remove())

function importHeadlines(...headlines) {
  const { prices, dates } = plantMarket({ ...MARKETS.linear, stocks: 4, days: 200 }, 1, sandbox.folder)
  const rows = headlines.map((headline, day) => `${dates[day]}T15:00Z,S000,${headline}`)
  writeFileSync(sandbox.path('news.csv'), ['published_utc,ticker,headline', ...rows].join('\n'))
  sandbox.run('import', prices, sandbox.path('news.csv'), '--dataset', 'news')
}

async function chooseModel({ open, select, willChoose }, model) {
  await open('News')
  await select('Scorer', 'A language model')
  await willChoose([model])
  await select('Model', 'A GGUF file')
}

test('headlines are scored, searched, corrected, charted and tried', async () => {
  importHeadlines('Profit surges', 'Shares tumble', 'Meeting on Monday')
  const { page, button, open, tab, rows, select, close } = await launch(sandbox.workspace)
  await open('News')
  await button('Start scoring').click()
  await expect(page.getByText('3 of 3 scored')).toBeVisible()
  await select('Filter by score', 'Bad news')
  await expect(rows('Headlines')).toHaveText([/Shares tumble/])

  await rows('Headlines').click()
  await page.getByLabel('sentiment, -1 to 1').fill('-1')
  await button('Save').click()
  await expect(rows('Headlines')).toHaveText([/✎ Shares tumble4.0−1.0/])
  await page.getByPlaceholder('Search headlines').fill('profit')
  await expect(page.getByText('No headline matches')).toBeVisible()

  await tab('Distributions')
  await expect(page.getByRole('img', { name: /^Distribution of/ })).toHaveCount(5)
  await tab('Over the price')
  await expect(page.getByRole('img', { name: 'S000 sentiment and price' })).toBeVisible()
  await tab('Try a headline')
  await page.getByPlaceholder('Headline').fill('Losses widen')
  await button('Score it').click()
  await expect(page.getByRole('group', { name: 'sentiment' })).toContainText('−0.7')
  await close()
})

test("a real model scores ACL18's tweets, is paused, and a run trains on its scores", async () => {
  test.skip(!hasModels || !hasArchive('acl18'), hasModels ? 'acl18.tar.xz is absent' : WITHOUT_MODELS)
  sandbox.run('import', sandbox.unpack('acl18'), '--dataset', 'acl18', '--benchmark', 'acl18')
  const app = await launch(sandbox.workspace)
  const { page, button, open, close } = app
  await chooseModel(app, MODELS.instruct)
  await button('Estimate time and memory').click()
  await expect(page.getByRole('alert')).toContainText(
    /105,740 headlines to score: about .* on CPU, with 0\.\d GB of memory/
  )
  await button('Start scoring').click()
  await expect(page.getByRole('status')).toContainText(/Scoring: [3-9]\d of 105,740/)
  await button('Pause').click()
  await expect(page.getByRole('alert')).toContainText('Paused')
  await expect(page.getByRole('note')).toContainText('may know how the test period turned out')

  await open('Training')
  await button('Start training').click()
  await expect(page.getByText(/prices and news \(SmolLM2-135M-Instruct\).*trained in/)).toBeVisible()
  await close()
})

test('a model whose cache is larger than 1 GiB runs from the window', async () => {
  test.skip(!hasModels, WITHOUT_MODELS)
  importHeadlines('One', 'Two')
  const app = await launch(sandbox.workspace)
  await chooseModel(app, MODELS.tinyLlama2)
  // 64 sequences × 1,536 tokens × 8 layers × 2 × 512 half-precision numbers are 1.5 GiB.
  await app.page.getByLabel('Items at once').fill('64')
  await app.button('Estimate time and memory').click()
  await expect(app.page.getByRole('alert')).toContainText(/with (1\.[5-9]|[2-9]\.\d) GB of memory/)
  await app.button('Start scoring').click()
  await expect(app.page.getByText('2 of 2 scored')).toBeVisible()
  await app.close()
})
