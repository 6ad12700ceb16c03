import { spawn } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { CLI, readCsv, Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket, writeScoredNews } from '../../bench/planted-market.ts'
import { launch } from './app.ts'

test.describe.configure({ mode: 'serial' })

const RULES = '--strategy low-turnover --top 2 --swaps 2 --cost-bps 35 --slippage-bps 0.5 --index S004'.split(' ')

let sandbox, dates, window, page
const field = (label) => page.getByLabel(label, { exact: true })
const figure = (name) => page.getByRole('group', { name })
const percent = (share) => `${(100 * share).toFixed(1)}%`

/** Saves through whatever `choose` clicks, and returns the file's path. */
async function saved(name, choose) {
  await window.willSave(sandbox.path(name))
  await choose()
  const message = page.locator('.n-message', { hasText: name })
  await message.getByRole('button').click()
  await expect(message).toHaveCount(0)
  return sandbox.path(name)
}
const fromMenu = (menu, option) => async () => {
  await window.button(menu).click()
  await page.locator('.n-dropdown-option:visible', { hasText: option }).click()
}

test.beforeAll(async () => {
  sandbox = new Sandbox()
  const market = { ...MARKETS.linear, stocks: 6, days: 420, strength: 0.4 }
  const planted = plantMarket(market, 1, sandbox.folder)
  dates = planted.dates
  writeScoredNews(market, 1, sandbox.path('news.csv'))
  sandbox.run('import', planted.prices, sandbox.path('news.csv'), '--dataset', 'm')
  window = await launch(sandbox.workspace, [1100, 640])
  page = window.page
})
test.afterAll(async () => {
  await window.close()
  sandbox.remove()
})

test('Training refuses what it cannot read, and a double click starts one run with the values typed', async () => {
  const { button, open, select } = window
  await open('Training')
  for (const [label, wrong, right] of [
    ['Seed', '', '7'],
    ['Most epochs', '0', '8'],
    ['Validate from', '03/04/2013', dates[300].replaceAll('-', '/')],
    ['Test from', '2013-02-30', dates[350]]
  ]) {
    await field(label).fill(wrong)
    await expect(button('Start training')).toBeDisabled()
    await field(label).fill(right)
  }
  await select('Walk forward', 'Monthly, rolling')
  await page.locator('.n-select[aria-label="Walk forward"]').hover()
  await page.locator('.n-select[aria-label="Walk forward"] .n-base-clear__clear').click()
  await button('Start training').dblclick({ delay: 150 })
  await expect(button('Score the test days')).toBeVisible()
  await expect(page.getByRole('alert')).toHaveCount(0)
  expect(sandbox.json('runs')).toMatchObject([
    { seed: 7, walk: null, settings: { epochs: 8 }, split: { valid: { from: dates[300] }, test: { from: dates[350] } } }
  ])

  await button('Name and note').dblclick()
  await page.getByLabel('Run name').fill('abandoned')
  await page.keyboard.press('Escape')
  await button('Name and note').click()
  await expect(page.getByLabel('Run name')).toHaveValue('run')
  await page.getByPlaceholder('What this run tries').fill('Seed seven')
  await button('Save').click()
  await expect(page.getByRole('dialog')).toHaveCount(0)
  expect(sandbox.json('runs')[0].note).toBe('Seed seven')
})

test('the report holds the portfolio and the graph on screen, wherever it is saved from', async () => {
  const { button, open, select, tab, rows } = window
  await open('Graph')
  await select('False discovery rate', /^1%/)
  await open('Portfolio')
  const traded = figure('As it could be traded')
  const apvOf = (...args) => sandbox.json('backtest', 'run', ...args).apv.toFixed(3)
  await select('Strategy', 'Long and short')
  await expect(traded).toContainText(apvOf('--strategy', 'long-short'))
  await select('Strategy', 'By probability')
  await expect(traded).toContainText(apvOf('--strategy', 'weighted'))
  await select('Strategy', 'Low turnover')
  await select('Compare with', 'S004')
  for (const [label, value] of Object.entries({ 'Stocks held': '2', Swaps: '2', Slippage: '0,5' }))
    await field(label).fill(value)

  await field('Cost').fill('')
  await expect(page.getByText('Type a number from 0 to 1000.')).toBeVisible()
  await expect(traded).toHaveCount(0)
  await expect(button('Save report')).toBeDisabled()
  await field('Cost').fill('35')

  await expect(traded).toContainText(apvOf(...RULES))
  await tab('Months')
  await expect(rows('Monthly returns')).toHaveCount(sandbox.json('backtest', 'run', ...RULES).months.length)
  await tab('Holdings and trades')
  await rows('Holdings').nth(1).click()
  const positions = sandbox.table('backtest', 'run', ...RULES, '--table', 'positions')
  await expect(rows(`Trades on ${dates[351]}`)).toContainText(
    positions.filter(({ date }) => date === dates[351]).map(({ ticker }) => ticker)
  )

  sandbox.run('report', 'run', ...RULES, '--fdr', '0.01', '--out', sandbox.path('expected.html'))
  const expected = readFileSync(sandbox.path('expected.html'), 'utf8')
  expect(expected).toContain(`value ${apvOf(...RULES)}`)
  for (const [screen, choose] of [
    ['Portfolio', () => button('Save report').click()],
    ['Training', () => button('Save report').click()],
    ['Forecast', fromMenu('More', 'The report')]
  ]) {
    await open(screen)
    expect(readFileSync(await saved(`${screen}.html`, choose), 'utf8')).toBe(expected)
  }
})

test('a table that is saved just as a control changes holds the new answer', async () => {
  await window.open('Portfolio')
  await window.tab('Months')
  await expect(window.rows('Monthly returns').first()).toBeVisible()
  const file = await saved('months.csv', () =>
    field('Cost').evaluate((input) => {
      input.value = '200'
      input.dispatchEvent(new Event('input'))
      // After the page has taken in the text, and before any answer can arrive.
      return Promise.resolve().then(() => document.querySelector('[aria-label="Save Monthly returns as CSV"]').click())
    })
  )
  const { months } = sandbox.json('backtest', 'run', ...RULES, '--cost-bps', '200')
  expect(readCsv(file).map((row) => Number(row['Portfolio, %']))).toEqual(
    months.map(({ portfolio }) => expect.closeTo(100 * portfolio, 1))
  )
})

test('a chart is saved as it is shown, as PNG and as SVG', async () => {
  await window.open('Portfolio')
  await window.tab('Drawdown')
  await expect(page.getByRole('img', { name: 'Portfolio drawdown' })).toBeVisible()
  await window.tab('Months')
  const shown = await page.getByRole('img', { name: 'Portfolio months' }).boundingBox()

  const svg = readFileSync(await saved('months.svg', fromMenu('Save Portfolio months', 'SVG')), 'utf8')
  const texts = await page.evaluate(
    (svg) =>
      [...new DOMParser().parseFromString(svg, 'image/svg+xml').querySelectorAll('svg text')].map(
        (text) => text.textContent
      ),
    svg
  )
  expect(texts).toEqual(expect.arrayContaining(['Portfolio', 'S004', dates[350].slice(0, 7), dates[419].slice(0, 7)]))

  const png = await saved('months.png', fromMenu('Save Portfolio months', 'PNG'))
  const { width, height, blueShare } = await window.app.evaluate(({ nativeImage }, png) => {
    const image = nativeImage.createFromPath(png)
    const pixels = new Uint32Array(new Uint8Array(image.toBitmap()).buffer)
    return { ...image.getSize(), blueShare: pixels.filter((pixel) => pixel === 0xff0072b2).length / pixels.length }
  }, png)
  expect(width / 2).toBeCloseTo(shown.width, -0.5)
  expect(height / 2).toBeCloseTo(shown.height, -0.5)
  expect(blueShare).toBeGreaterThan(0.01)
})

test("Evaluation's tables are the command line's", async () => {
  await window.open('Evaluation')
  for (const [name, table] of [
    ['By stock', 'stocks'],
    ['By month', 'months']
  ]) {
    await window.tab(name)
    await expect(window.rows(`Scores ${name.toLowerCase()}`)).toContainText(
      sandbox.table('evaluate', 'run', '--table', table).map(({ accuracy }) => percent(accuracy))
    )
  }
})

test('the list, its spread and export, the reasons and What if all follow the chosen date', async () => {
  const { button, open, tab, rows } = window
  const date = dates[400]
  await open('Forecast')
  await field('Day to forecast').fill('tomorrow')
  await expect(button('Export CSV')).toBeDisabled()
  await expect(rows('Forecasts')).toHaveCount(0)
  await field('Day to forecast').fill(date.replaceAll('-', '/'))
  const listed = sandbox.table('predict', 'run', '--from', date, '--to', date, '--spread')
  await expect(rows('Forecasts')).toContainText(
    listed.map(({ probability, low, high }) => [probability, low, high].map(percent).join(''))
  )
  expect(readCsv(await saved('day.csv', () => button('Export CSV').click()))).toEqual(
    listed.map(({ date, ticker, probability }) => ({ date, ticker, probability }))
  )

  const { ticker } = listed[1]
  await rows('Forecasts').nth(1).click()
  const [reason] = sandbox.json('explain', 'run', ticker, '--date', date).reasons
  await expect(rows('Reasons').first()).toContainText(`${reason.source}${reason.date}${reason.lag}`)

  await tab('What if')
  const changesBy = (...args) =>
    sandbox
      .json('what-if', 'run', ticker, '--date', date, '--move', '-4.5', ...args)
      .map(({ before, after }) => percent(before) + percent(after))
  const headline = 'Profit plunges after a weak quarter'
  const byMove = changesBy()
  const byBoth = changesBy('--headline', headline)
  expect(byBoth).not.toEqual(byMove)
  await field('Last move').fill('-4,5')
  await expect(rows('Changed forecasts')).toContainText(byMove)
  await page.getByPlaceholder('If there had been').fill(headline)
  await button('Try it').click()
  await expect(rows('Changed forecasts')).toContainText(byBoth)
  await page.getByPlaceholder('If there had been').clear()
  await expect(rows('Changed forecasts')).toContainText(byMove)
  await field('Last move').fill('-100')
  await expect(rows('Changed forecasts')).toHaveCount(0)
})

test('no ticker or figure is cut off in the smallest window', async () => {
  for (const [screen, tab, table] of [
    ['Evaluation', 'By month', 'Scores by month'],
    ['Portfolio', 'Months', 'Monthly returns'],
    ['Portfolio', 'Holdings and trades', 'Holdings'],
    ['Forecast', 'Why', 'Reasons'],
    ['Forecast', 'Journal', 'Journal']
  ]) {
    await window.open(screen)
    await window.tab(tab)
    await expect(window.rows(table).first()).toBeVisible()
    await expect.poll(window.cutOff).toEqual([])
  }
})

test("the model is saved as the command line's ONNX file", async () => {
  await window.open('Forecast')
  const file = await saved('window.onnx', fromMenu('More', 'The model as ONNX'))
  sandbox.run('onnx', 'run', '--out', sandbox.path('command.onnx'))
  expect(readFileSync(file).equals(readFileSync(sandbox.path('command.onnx')))).toBe(true)
})

test('the journal opens after the last run is deleted', async () => {
  await window.open('Training')
  await window.button('Delete').dblclick()
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).dblclick()
  await expect(page.getByText('No model yet')).toBeVisible()
  await window.open('Forecast')
  await expect(window.rows('Journal')).toContainText(['run'])
  await expect(page.locator('.n-message')).toHaveCount(0)
})

test('a job that dies while another screen is open is announced once, until it is dismissed', async () => {
  const train = ['train', '--dataset', 'm', '--run', 'doomed', '--preset', 'paper', '--workspace', sandbox.workspace]
  const command = spawn(process.execPath, [CLI, ...train])
  await expect(async () => {
    await page.evaluate(() => dispatchEvent(new Event('focus')))
    await expect(page.getByRole('status')).toContainText('doomed', { timeout: 500 })
  }).toPass()
  command.kill('SIGKILL')

  const notices = page.getByRole('region', { name: 'Notices' }).getByRole('alert')
  await expect(notices).toContainText(['Training “doomed” was interrupted.'])
  await window.open('News')
  await expect(notices).toHaveCount(1)
  await notices.getByRole('button').click()
  await page.evaluate(() => dispatchEvent(new Event('focus')))
  await window.open('Training')
  await expect(window.button('Resume')).toBeVisible()
  await expect(notices).toHaveCount(0)
})

test('the failure and the warnings of jobs that nobody is watching stay on screen', async () => {
  writeFileSync(sandbox.path('ACME.csv'), 'date,close\n2024-03-04,1\n2024-03-05,1.01\n')
  writeFileSync(sandbox.path('empty.csv'), 'nothing,useful\n')
  for (const name of ['ACME.csv', 'empty.csv']) {
    await window.willChoose([sandbox.path(name)])
    await page.evaluate(async () => {
      const { value: paths } = await globalThis.causalstock.call('files.choose', 'files')
      await globalThis.causalstock.call('datasets.import', { dataset: 'other', paths })
    })
  }
  await expect(page.getByRole('region', { name: 'Notices' }).getByRole('alert')).toContainText([
    /has finished.*ACME from ACME\.csv/,
    /Importing “other” failed.*empty\.csv/
  ])
})
