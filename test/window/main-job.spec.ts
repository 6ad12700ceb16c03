import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { readCsv, Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { launch } from './app.ts'

let sandbox
test.beforeEach(() => (sandbox = new Sandbox()))
test.afterEach(() => sandbox.remove())

test('from first launch to a portfolio on the sample market, with the figures of the command line', async () => {
  const { page, button, open, tab, rows, select, willSave, close } = await launch(sandbox.workspace)
  await button('Try the sample market').click()
  await expect(page.getByText('Simulated', { exact: true })).toBeVisible()
  await expect(rows('Headlines').first()).toContainText('Aervane Airlines')

  await button('Train a model').click()
  await button('Start training').click()
  await expect(page.getByRole('status')).toContainText(/epoch \d+ · up to \d+ s left/)
  await button('Score the test days').click()
  const accuracy = `${(100 * sandbox.json('evaluate', 'run').test.accuracy).toFixed(1)}%`
  await expect(page.getByRole('region', { name: 'Test days' })).toContainText(accuracy)

  await open('Graph')
  const discovered = sandbox.table('graph', 'run').filter((row) => row.discovered === 'true')
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(`${discovered.length} edges of 2,880`)
  for (const [format, label, start] of [
    ['png', 'PNG image', '\x89PNG'],
    ['svg', 'SVG drawing', '<svg']
  ]) {
    await willSave(sandbox.path(`network.${format}`))
    await button('Save Causal network').click()
    await page.getByText(label).click()
    await expect(page.getByText(`network.${format}`)).toBeVisible()
    expect(readFileSync(sandbox.path(`network.${format}`), 'latin1').slice(0, 4)).toBe(start)
  }
  expect(readFileSync(sandbox.path('network.svg'), 'utf8')).toMatch(/ORVX[^]*Simulated market|Simulated market[^]*ORVX/)

  await tab('Heat map')
  await page.getByRole('img', { name: 'Causal strength' }).click()
  await expect(page.getByLabel('Evidence')).toContainText('standard errors')
  await tab('Edges')
  const { source, target } = discovered[0]
  await select('Find a stock', source, source)
  await expect(rows('Edges')).toHaveCount(
    discovered.filter((edge) => [edge.source, edge.target].includes(source)).length
  )
  await expect(page.getByRole('region', { name: 'Its followers' })).toContainText(`${source} leads ${target}`)

  await open('Forecast')
  await expect(rows('Forecasts').first()).toContainText(sandbox.table('predict', 'run')[0].ticker)
  await willSave(sandbox.path('forecast.csv'))
  await button('Export CSV').click()
  await expect(page.getByText('forecast.csv')).toBeVisible()
  expect(readCsv(sandbox.path('forecast.csv'))).toEqual(sandbox.table('predict', 'run'))

  const [best] = sandbox.table('predict', 'run')
  const [reason] = sandbox.json('explain', 'run', best.ticker).reasons
  await expect(rows('Reasons').first()).toContainText(`${reason.source}${reason.date}${reason.lag}`)
  await willSave(sandbox.path('reasons.csv'))
  await button('Save Reasons as CSV').click()
  await expect(page.getByText('reasons.csv')).toBeVisible()
  expect(readCsv(sandbox.path('reasons.csv'))[0]).toMatchObject({
    Source: reason.source,
    Points: String(Number((100 * reason.effect).toFixed(2)))
  })
  await tab('What if')
  await page.getByPlaceholder('If there had been').fill('Profit plunges after a weak quarter')
  await button('Try it').click()
  await expect(rows('Changed forecasts').first()).toContainText(new RegExp(`${best.ticker}Next day.*−`))
  await tab('Journal')
  await expect(rows('Journal')).toHaveCount(1)

  await open('Portfolio')
  const figure = (name) => page.getByRole('group', { name })
  await expect(figure("The paper's convention")).toContainText(
    sandbox.json('backtest', 'run', '--paper').apv.toFixed(3)
  )
  await page.getByLabel('Cost', { exact: true }).fill('25')
  await expect(figure('As it could be traded')).toContainText(
    sandbox.json('backtest', 'run', '--cost-bps', '25').apv.toFixed(3)
  )
  await close()
})

test('importing my own files, answering a doubt, and cancelling a run', async () => {
  const { prices } = plantMarket({ ...MARKETS.linear, stocks: 10, days: 600 }, 1, sandbox.folder)
  const markup = '<img src=x onerror=document.title=1>'
  writeFileSync(sandbox.path('news.csv'), `date,ticker,headline\n2012-03-01 16:30,S000,${markup}\n`)
  const { page, button, open, rows, select, willChoose, close } = await launch(sandbox.workspace)

  await button('Import my data').click()
  await willChoose([prices, sandbox.path('news.csv')])
  await button('Choose files…').click()
  await button('Import').click()
  await expect(page.getByRole('alert')).toContainText('news.csv, line 2: the time has no zone')
  await select('Time zone of news', 'America/New_York', 'New_York')
  await button('Import').click()
  await expect(page.getByRole('dialog')).toContainText('Added 6,000 prices and 1 headline')
  await button('Done').click()
  await expect(rows('Headlines')).toHaveText([`2012-03-02${markup}`])

  await open('Training')
  await select('Preset', "The paper's")
  await button('Start training').click()
  await expect(page.getByRole('status')).toContainText('epoch 2')
  await button('Cancel').click()
  await expect(page.getByText('No model yet')).toBeVisible()
  expect(sandbox.json('runs')).toEqual([])
  await close()
})

test('the page has no Node, and can name only files that the user chose', async () => {
  const { page, close } = await launch(sandbox.workspace)
  await expect(page.getByText('Find which stocks lead which')).toBeVisible()
  writeFileSync(sandbox.path('A.csv'), 'date,close\n2024-03-04,1\n')
  const reach = await page.evaluate(async (path) => {
    const { causalstock, require, process } = globalThis
    const replies = [
      await causalstock.call('datasets.preview', {
        dataset: 'x',
        paths: [...causalstock.drop([new File([], path)]), path]
      }),
      await causalstock.call('datasets.import', { dataset: 'x', paths: [path] }),
      await causalstock.call('runs.delete', { run: 7 })
    ]
    return {
      bridge: Object.keys(causalstock),
      node: [typeof require, typeof process],
      codes: replies.map(({ failure }) => failure.code)
    }
  }, sandbox.path('A.csv'))
  expect(reach).toEqual({
    bridge: ['call', 'drop', 'subscribe'],
    node: ['undefined', 'undefined'],
    codes: ['not-chosen', 'not-chosen', 'invalid-input']
  })
  await close()
})
