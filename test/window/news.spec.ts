import { writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { hasArchive, readCsv, Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { hasModels, MODELS, WITHOUT_MODELS } from '../../scripts/test-models.ts'
import { startChatServer } from '../support/server.ts'
import { launch } from './app.ts'

let sandbox
test.beforeEach(() => (sandbox = new Sandbox()))
test.afterEach(() => sandbox.remove())

function importHeadlines(...headlines) {
  const { prices, dates } = plantMarket({ ...MARKETS.linear, stocks: 4, days: 200 }, 1, sandbox.folder)
  const rows = headlines.map((headline, day) => `${dates[day % dates.length]}T23:00Z,S00${day < 3 ? 0 : 1},${headline}`)
  writeFileSync(sandbox.path('news.csv'), ['published_utc,ticker,headline', ...rows].join('\n'))
  sandbox.run('import', prices, sandbox.path('news.csv'), '--dataset', 'news')
}

async function chooseModel({ open, select, willChoose }, model) {
  await open('News')
  await select('Scorer', 'A language model')
  await willChoose([model])
  await select('Model', 'A GGUF file')
}

test('headlines are corrected as typed, and the table, charts and export follow the scores and the filters', async () => {
  const filler = Array.from({ length: 520 }, (_, index) => `Item ${index}`)
  importHeadlines('Nestlé profit surges', 'Shares tumble', 'Meeting on Monday', ...filler)
  const { page, button, open, tab, rows, select, willSave, cutOff, close } = await launch(
    sandbox.workspace,
    [1100, 640]
  )
  const field = (name) => page.getByRole('textbox', { name, exact: true })
  const search = (text) => page.getByPlaceholder('Search headlines').fill(text)
  const sortBy = (title) => page.locator('th', { hasText: title }).click()
  const headlines = rows('Headlines')
  let files = 0
  async function saved(name) {
    const path = sandbox.path(`saved-${files++}.csv`)
    await willSave(path)
    await button(name).click()
    await expect(page.getByText(`Saved ${path}`)).toBeVisible()
    await page.locator('.n-message__close').last().click()
    return readCsv(path)
  }
  await open('News')

  await test.step('hiding the scoring panel leaves room to read the headlines', async () => {
    await search('NESTLE')
    await expect(headlines).toHaveCount(1)
    await button('Hide scoring').click()
    await expect.poll(cutOff).toEqual([])
    await button('Show scoring').click()
  })

  await test.step('Enter opens a headline and saves nothing', async () => {
    await search('NESTLE')
    await expect(headlines).toHaveText([/Nestlé profit surges$/])
    await headlines.press('Enter')
    await expect(field('sentiment')).toHaveValue('')
    await field('sentiment').press('Enter')
    await expect(button('Save')).toBeDisabled()
  })

  await test.step('a score is read as meant, or refused', async () => {
    for (const name of ['correlation', 'importance', 'impact', 'duration']) await field(name).fill('7')
    for (const refused of ['5', '']) {
      await field('sentiment').fill(refused)
      await field('sentiment').press('Enter')
      await field('sentiment').blur()
      await expect(field('sentiment')).toHaveValue(refused)
      await expect(page.getByText('Type a number from -1 to 1.')).toBeVisible()
      await expect(button('Save')).toBeDisabled()
    }
    await field('sentiment').fill('-0,8')
    await field('sentiment').press('Enter')
    await expect(headlines).toHaveText([/✎ Nestlé profit surges7.0−0.87.07.07.0/])
    expect((await cutOff()).filter((text) => !text.includes('Nestlé'))).toEqual([])
    await headlines.click()
    await button('Remove my correction').click()
    await expect(headlines).toHaveText([/S000Nestlé profit surges$/])
    await search('')
  })

  await test.step('the charts follow a scoring, and the filters', async () => {
    await tab('Distributions')
    await expect(page.getByText('No scored headline matches.')).toBeVisible()
    await button('Start scoring').click()
    await expect(page.getByText('523 of 523 scored')).toBeVisible()
    await expect(page.getByText('From 523 scored headlines')).toBeVisible()
    await expect(page.getByRole('img', { name: /^Distribution of/ })).toHaveCount(5)
    await search('item 51')
    await expect(page.getByText('From 11 scored headlines')).toBeVisible()
    await search('')
  })

  await test.step('a sort covers every page, and the export follows it', async () => {
    await tab('Headlines')
    await button('Next').click()
    await expect(page.getByText('501 to 523, newest first')).toBeVisible()
    await expect(button('Next')).toBeDisabled()
    await button('Previous').click()
    await expect(page.getByText('1 to 500, newest first')).toBeVisible()
    await sortBy('Sentim.')
    await expect(headlines.first()).toContainText('Nestlé')
    await sortBy('Sentim.')
    await expect(headlines.first()).toContainText('Shares tumble')
    await select('Stock', 'S000')
    await expect(headlines).toHaveText([/tumble/, /Meeting/, /Nestlé/])
    const order = ['Shares tumble', 'Meeting on Monday', 'Nestlé profit surges']
    expect((await saved('Export CSV')).map(({ headline }) => headline)).toEqual(order)
    expect((await saved('Save Headlines as CSV')).map((row) => row['Sentim.'])).toEqual(['-0.7', '0', '0.7'])
  })

  await test.step('the dates are sessions', async () => {
    await field('First session').fill('2012/1/4')
    await field('Last session').fill('04/01/2012')
    await expect(page.getByText('Type year-month-day.')).toBeVisible()
    await expect(button('Export CSV')).toBeDisabled()
    await field('Last session').fill('2012-01-20')
    await button('Open the calendar').last().click()
    await page.locator('.n-date-panel-date:not(.n-date-panel-date--excluded)', { hasText: /^5$/ }).click()
    await expect(field('Last session')).toHaveValue('2012-01-05')
    await expect(headlines).toHaveText([/^2012-01-04.*tumble/, /^2012-01-05.*Meeting/])
    await select('Filter by score', 'Bad news')
    await expect(headlines).toHaveText([/tumble/])
    expect((await saved('Export CSV')).map(({ session }) => session)).toEqual(['2012-01-04'])
  })

  await tab('Over the price')
  await expect(page.getByRole('img', { name: 'S000 sentiment and price' })).toBeVisible()
  await tab('Try a headline')
  await page.getByPlaceholder('Company').fill('The Acme Company')
  await page.getByPlaceholder('Headline', { exact: true }).fill('Losses widen at Acme')
  await button('Score it').click()
  await expect(page.getByRole('group', { name: 'sentiment' })).toContainText('−0.7')
  await expect(page.getByRole('group', { name: 'correlation' })).toContainText('9.0')
  await page.getByPlaceholder('Headline', { exact: true }).fill('Another')
  await expect(page.getByRole('group', { name: 'sentiment' })).toHaveCount(0)
  await close()
})

test('a server is asked as the form says, and replies without scores do not look like success', async () => {
  importHeadlines('Profit surges', 'Shares tumble', 'Meeting on Monday')
  sandbox.run('score', '--dataset', 'news', '--words')
  const server = await startChatServer((question) => question.includes('Profit'))
  const { page, button, open, rows, select, close } = await launch(sandbox.workspace, [1100, 640])
  const outcome = page.getByRole('complementary').getByRole('alert').last()
  const estimate = button('Estimate time and memory')
  await open('News')
  await select('Scorer', 'An OpenAI-compatible server')
  await page.getByPlaceholder('Its name there').fill('mock')
  await page.getByLabel('Address').fill('no address')
  await expect(page.getByText('Expected an address such as')).toBeVisible()
  await expect(estimate).toBeDisabled()
  await page.getByLabel('Address').fill(server.url)

  await page.getByText('Distil it').click()
  await page.getByLabel('Sample').fill('')
  await expect(page.getByText('Type a whole number, 50 or more.')).toBeVisible()
  await page.getByText('Distil it').click()
  for (const [label, refused, accepted] of [
    ['Per minute', '0', '6,000'],
    ['Items at once', '2.5', '2']
  ]) {
    await page.getByLabel(label).fill(refused)
    await expect(estimate).toBeDisabled()
    await page.getByLabel(label).fill(accepted)
  }
  await page.getByText('Answer in numbers').click()
  await page.getByText('Show it the publish time').click()
  expect(await page.getByRole('checkbox', { checked: true }).count()).toBe(2)
  await page.getByText('Answer in numbers').click()
  await estimate.click()
  await button('Start scoring').click()
  await expect(outcome).toContainText(/scored only 1 of 3 headlines.*Warning: 2 headlines/)
  expect(await page.evaluate(() => window.causalstock.call('scoring.lastUsed'))).toEqual({
    value: {
      kind: 'endpoint',
      url: server.url,
      model: 'mock',
      answers: 'words',
      withTime: true,
      parallel: 2,
      perMinute: 6000
    }
  })
  await button('Start scoring').click()
  await expect(outcome).toContainText('None of the last 2 replies')

  await select('Scores shown', 'mock at')
  await expect(page.getByText('1 of 3 scored')).toBeVisible()
  await expect(rows('Headlines')).toHaveText([/Monday$/, /tumble$/, /surges10.01.0/])
  await close()
  server.stop()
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
