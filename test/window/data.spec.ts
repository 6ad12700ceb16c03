import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from '@playwright/test'
import { Sandbox } from '../../bench/harness.ts'
import { launch } from './app.ts'

test('dropping a file, naming its columns, repairing a split and training on a subset', async () => {
  const sandbox = new Sandbox()
  const dates = Array.from({ length: 140 }, (_, day) => new Date(Date.UTC(2023, 0, 2 + day)).toISOString().slice(0, 10))
  const closeOf = (stock, day) =>
    ((100 + 3 * Math.sin(day * (stock + 1))) * (stock === 0 && day < 70 ? 3 : 1)).toFixed(2)
  const lines = ['A', 'B', 'C'].flatMap((ticker, stock) =>
    dates.map((date, day) => `${date};${ticker};${closeOf(stock, day)}`)
  )
  writeFileSync(sandbox.path('kurse.csv'), ['Datum;Symbol;Endwert', ...lines].join('\n'))
  const { page, button, open, rows, select, tab, drop, close } = await launch(sandbox.workspace)

  await expect(button('Import my data')).toBeVisible()
  await drop([sandbox.path('kurse.csv')])
  const preview = page.getByRole('region', { name: 'Preview of kurse.csv' })
  await expect(preview).toContainText('Not recognised')
  await select('Meaning of Endwert', /^close$/)
  await expect(preview).toContainText('Prices')
  await button('Import').click()
  await expect(page.getByRole('dialog')).toContainText('looks like a 3-for-1 split')
  await button('Done').click()

  await tab('Health')
  await expect(rows('Findings')).toHaveCount(1)
  await button('Adjust earlier prices').click()
  await expect(page.getByText('Nothing looks wrong')).toBeVisible()
  await tab('Coverage')
  await expect(page.getByText('A new run would use 2023-01-02')).toBeVisible()

  await tab('Stocks')
  for (const ticker of ['C', 'A']) await page.getByRole('checkbox', { name: `Tick ${ticker}`, exact: true }).click()
  await open('Training')
  await button('Start training').click()
  await expect
    .poll(() => sandbox.json('runs'), { timeout: 30_000 })
    .toMatchObject([{ status: 'trained', stocks: ['A', 'C'], dataVersion: 2 }])
  expect(
    sandbox
      .table('predict', 'run')
      .map(({ ticker }) => ticker)
      .sort()
  ).toEqual(['A', 'C'])
  await close()
  sandbox.remove()
})

test('what the import dialog shows is what is stored, and History takes it back', async () => {
  const sandbox = new Sandbox()
  function write(name, lines) {
    mkdirSync(dirname(sandbox.path(name)), { recursive: true })
    writeFileSync(sandbox.path(name), lines.join('\n'))
    return sandbox.path(name)
  }
  const history = (folder, ...closes) =>
    write(`${folder}/HistoricalData.csv`, [
      'Date,Close',
      ...['01', '02', '05', '07'].map((day, at) => `${day}/02/2024,${closes[at]}`)
    ])
  const { page, button, rows, select, tab, drop, willChoose, close } = await launch(sandbox.workspace, [1100, 640])
  const dialog = page.getByRole('dialog')
  const ticker = page.getByLabel('Ticker of HISTORICALDATA')
  const destination = rows('Destinations').getByRole('cell')
  async function finish() {
    await button('Import').dblclick()
    await button('Done').click()
    await expect(dialog).toHaveCount(0)
  }

  await button('Import my data').click()
  await willChoose([history('acme', 10, 11, 12, 13)])
  await button('Choose files…').click()
  await expect(page.getByRole('alert')).toContainText('could be 1 February or 2 January')
  await select('Date order', 'Month first')
  await expect(dialog).toContainText('2 Jan 2024')
  await page.getByPlaceholder('Name', { exact: true }).fill('Mine')
  await finish()
  await tab('History')
  await button('Undo version 1').click()
  await button('Undo').dblclick()
  await expect(rows('Versions')).toHaveText([/Undid version 1/, /Undone: Imported HistoricalData.csv/])
  await tab('Coverage')
  await tab('Stocks')
  await expect(rows('Stocks')).toHaveCount(0)

  await button('Add files').click()
  await willChoose([sandbox.path('acme')])
  await button('Choose a folder…').click()
  await select('Date order', 'Day first')
  await expect(dialog).toContainText('1 Feb 2024')
  await ticker.fill('ACME')
  await ticker.press('Enter')
  await select('Exchange', 'london', 'lond')
  await expect(destination).toHaveText(['ACME', 'New', 'stock', 'london', '2024-02-01', '2024-02-07', '4', '0', '0'])
  await finish()

  await button('Add files').click()
  await drop([history('other', 70, 66, 69, 64)])
  await expect(page.getByRole('alert')).toContainText('went to ACME')
  await ticker.fill('FORGOTTEN')
  await button('Clear').click()
  await drop([sandbox.path('other/HistoricalData.csv')])
  await expect(ticker).toHaveValue('')
  await ticker.fill('BAJAJ-AUTO.NS')
  await expect(destination.first()).toHaveText('BAJAJ-AUTO.NS')
  await finish()

  await button('Add files').click()
  await drop([
    write('list.csv', ['ticker,company', 'ACME,Société Acmé']),
    write('feed.csv', ['published,headline', '2024-02-02 12:00,Orlex grows']),
    write('tips.csv', ['published,ticker,headline', '2024-02-02T12:00:00Z,NOBODY,A tip'])
  ])
  await page.getByRole('checkbox', { name: 'Show every option' }).click()
  await select('Time zone of news', /^UTC$/)
  await select('News with no ticker', 'By company name')
  await button('Name a company that the data set does not know').click()
  await page.getByPlaceholder('Company name').fill('Orlex')
  await page.getByPlaceholder('Ticker', { exact: true }).fill('ACME')
  const choices = {
    "Paper's benchmark": 'ftse100',
    'Text encoding': 'utf-8',
    'Decimal mark': 'Point',
    'Early clock': 'Keep',
    'Two rows for one day': 'first',
    'Unlike stored prices': 'Skip',
    'High below low': 'Swap',
    'Likely splits': 'Keep'
  }
  for (const [question, answer] of Object.entries(choices)) await select(question, answer)
  await expect(page.getByText('2 stocks, 1 new: 0 days added, 0 restated, 2 headlines')).toBeInViewport()
  await finish()
  expect(sandbox.json('datasets')).toMatchObject([
    { name: 'Mine', version: 5, prices: 8, news: 2, benchmark: 'ftse100' }
  ])

  await expect(rows('Stocks')).toHaveCount(3)
  const clipped = (cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).length
  await expect.poll(() => rows('Stocks').locator('td:nth-child(2) .clipped').evaluateAll(clipped)).toBe(0)
  await expect(rows('Stocks').first().getByRole('cell').last()).toBeInViewport({ ratio: 0.95 })
  await page.getByRole('checkbox', { name: 'Tick all shown' }).click()
  await expect(page.getByText('New runs use the 2 ticked')).toBeVisible()
  await button('Use all').click()
  for (const words of ['societe acme', 'SOCIÉTÉ']) {
    await page.getByPlaceholder('Search stocks').fill(words)
    await expect(rows('Stocks')).toHaveText([/ACME/])
  }

  await tab('Health')
  await expect(rows('Findings')).toHaveText([/london2024-02-06/, /mumbai2024-02-06/, /NOBODY/])
  await rows('Findings').last().click()
  await select('Stock that this name means', 'ACME')
  await expect(rows('Findings')).toHaveCount(2)
  await tab('History')
  await button('Undo version 6').click()
  await button('Cancel').click()
  await expect(dialog).toHaveCount(0)
  await button('Undo version 6').click()
  await button('Undo').click()
  await expect(button('Undo version 5')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('3 findings')
  await close()
  sandbox.remove()
})

test('Health repairs one finding or all, and headlines sort across their pages', async () => {
  const sandbox = new Sandbox()
  const bars = ['A', 'B', 'C'].flatMap((ticker) => [`2024-03-04,${ticker},9,11,10`, `2024-03-05,${ticker},11,9,10.5`])
  const news = Array.from({ length: 201 }, (_, at) => `2024-03-04T12:00:00Z,A,Story ${100 + at}`)
  writeFileSync(sandbox.path('prices.csv'), ['date,ticker,high,low,close', ...bars].join('\n'))
  writeFileSync(sandbox.path('news.csv'), ['published,ticker,headline', ...news].join('\n'))
  sandbox.json('import', sandbox.path('prices.csv'), sandbox.path('news.csv'), '--dataset', 'd')
  const { page, button, rows, tab, close } = await launch(sandbox.workspace, [1100, 640])

  await page.getByRole('columnheader', { name: 'Headline' }).click()
  await expect(rows('Headlines').first()).toContainText('Story 300')
  await page.locator('.n-pagination-item', { hasText: '2' }).click()
  await expect(rows('Headlines')).toHaveText([/Story 100/])

  await tab('Health')
  await rows('Findings').nth(1).click()
  await button('Show its prices').click()
  await expect(page.getByRole('heading', { name: 'B', exact: true })).toBeVisible()
  await tab('Health')
  await button('Skip the row').dblclick()
  await expect(rows('Findings')).toHaveCount(2)
  await button('Swap them, all 2').click()
  await expect(page.getByText('Nothing looks wrong')).toBeVisible()
  expect(sandbox.json('datasets')).toMatchObject([{ version: 3, prices: 5 }])
  await close()
  sandbox.remove()
})

test('naming unknown columns, parting a reused ticker, and changing a kind', async () => {
  const sandbox = new Sandbox()
  const lines = ['03-04;ACME;4,5', '03-05;ACME;4,6', '06-03;ACME;60,5', '06-03;^IDX;900,5', '06-04;^IDX;901,5']
  writeFileSync(
    sandbox.path('kurse.csv'),
    ['Handelstag;Wertpapier;Ende', ...lines.map((line) => `2024-${line}`)].join('\n')
  )
  const { page, button, rows, select, drop, close } = await launch(sandbox.workspace, [1100, 640])

  await expect(button('Import my data')).toBeVisible()
  await drop([sandbox.path('kurse.csv')])
  await select('Meaning of Handelstag', /^date$/)
  await select('Meaning of Wertpapier', /^ticker$/)
  await select('Meaning of Ende', /^close$/)
  await expect(page.getByRole('alert')).toContainText('ACME stops at 4.6 on 2024-03-05')
  await select('Long gap and a jump', 'Two companies')
  await expect(rows('Destinations')).toHaveText([/^ACME.*stock/, /ACME_20240304.*stock/, /IDX.*index/])
  await button('Import').click()
  await button('Done').click()

  await expect(rows('Stocks')).toHaveText([/ACME/, /ACME_20240304/, /IDX.*index/])
  await select('Kind', 'commodity')
  await expect(rows('Stocks').first()).toContainText('commodity')
  sandbox.run('import', '--dataset', 'kurse', '--kind', '^IDX=rate')
  expect(sandbox.json('history', '--dataset', 'kurse').map(({ change }) => change)).toEqual([
    'Imported ^IDX as rate',
    'Imported ACME as commodity',
    'Imported kurse.csv'
  ])
  await close()
  sandbox.remove()
})
