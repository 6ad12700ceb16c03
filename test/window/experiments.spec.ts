import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { readCsv, Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { launch } from './app.ts'

test('an experiment file is run on the ticked stocks, exported as shown, kept after an import, and deleted', async () => {
  const sandbox = new Sandbox()
  for (const [seed, dataset] of ['m', 'n'].entries()) {
    const { prices } = plantMarket({ ...MARKETS.linear, stocks: 6, days: 400 }, seed + 1, sandbox.folder)
    sandbox.run('import', prices, '--dataset', dataset)
  }
  const models = { ours: { settings: { seeds: 1, epochs: 6 }, sweep: { lags: [2, 3] } }, line: { preset: 'logistic' } }
  const { page, button, open, rows, tab, select, willChoose, willSave, close } = await launch(sandbox.workspace)

  async function start(experiment = { name: 'mine', datasets: ['m'], seeds: 1, models }) {
    writeFileSync(sandbox.path('e.json'), JSON.stringify(experiment))
    await willChoose([sandbox.path('e.json')])
    await button('Run an experiment').click()
    await page.getByText('From a file…').dblclick()
  }

  await select('Data set', 'm')
  for (const ticker of ['S000', 'S001', 'S002', 'S004']) await page.getByLabel(`Tick ${ticker}`).click()
  await open('Experiments')
  await start()
  await expect(page.getByText('On m version 1, 4 stocks: S000, S001, S002, S004.')).toBeVisible()
  await expect(rows('Results')).toHaveCount(3)
  const [first] = sandbox.json('experiment', 'show', 'mine').rows
  await expect(rows('Results').first()).toContainText((100 * first.figures.accuracy.mean).toFixed(1))
  await willSave(sandbox.path('corner.csv'))
  await button('Save Results as CSV').click()
  await expect(page.getByText('corner.csv')).toBeVisible()
  expect(Number(readCsv(sandbox.path('corner.csv'))[0]['Accuracy, %'])).toBeCloseTo(
    100 * first.figures.accuracy.mean,
    1
  )
  await select('Figure', 'Log loss')
  await expect(rows('Results').first()).toContainText(first.figures.logLoss.mean.toFixed(4))
  for (const chart of ['Chart', 'Curves']) {
    await tab(chart)
    await expect(page.getByRole('img', { name: chart })).toBeVisible()
  }
  await tab('Differences')
  await expect(rows('Differences')).toContainText(['line'])
  await tab('Sensitivity')
  await expect(page.getByRole('img', { name: 'lags' })).toBeVisible()

  for (const choice of ['CSV', 'Markdown', 'LaTeX']) {
    const format = choice.toLowerCase()
    await willSave(sandbox.path(`table.${format}`))
    await button('Export').click()
    await page.locator('.n-dropdown-option:visible', { hasText: choice }).click()
    await expect(page.getByText(`table.${format}`)).toBeVisible()
    expect(readFileSync(sandbox.path(`table.${format}`), 'utf8')).toBe(
      sandbox.run('experiment', 'show', 'mine', '--format', format)
    )
  }

  writeFileSync(sandbox.path('day.csv'), 'date,ticker,close\n2013-07-15,S000,100\n')
  sandbox.run('import', sandbox.path('day.csv'), '--dataset', 'm')
  await start()
  await expect(page.getByText('On m version 2, 4 stocks')).toBeVisible()
  await expect(page.getByText('3 of 3 cells')).toBeVisible()
  await select('Experiment', 'mine (earlier 1) · m version 1')
  await tab('Table')
  await expect(rows('Results').first()).toContainText((100 * first.figures.accuracy.mean).toFixed(1))

  for (const left of ['On m version 2', 'Does CausalStock beat something simpler?']) {
    await expect(page.getByRole('dialog')).toHaveCount(0)
    await button('Delete').click()
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
    await expect(page.getByText(left)).toBeVisible()
  }

  const lines = { line: models.line, short: { ...models.line, settings: { lags: 1 } } }
  await start({ name: 'both', datasets: ['m', 'n'], seeds: 1, models: lines })
  await expect(page.getByText('4 of 4 cells')).toBeVisible()
  await tab('Differences')
  const { differences } = sandbox.json('experiment', 'show', 'both')
  const gaps = differences.map(({ logLoss }) => Math.abs(logLoss.value).toFixed(4))
  expect(new Set(gaps).size).toBe(2)
  for (const [index, { dataset }] of [...differences.entries()].reverse()) {
    await select('Data', dataset)
    await expect(rows('Differences').locator('td').last()).toHaveText(new RegExp(`^.?${gaps[index]} `))
  }

  const endless = { preset: 'lstm', settings: { epochs: 100_000, patience: 100_000 } }
  await start({ name: 'endless', datasets: ['m'], seeds: 1, models: { endless } })
  await button('Pause').click()
  await button('Resume').click()
  await expect(button('Resume')).toHaveCount(0)

  // It waits behind the endless one, so it cannot finish first.
  await button('Compare with baselines').dblclick()
  await expect(page.getByRole('status')).toContainText('1 more')
  expect(sandbox.json('experiment', 'list').find(({ name }) => name === 'baselines on m')).toMatchObject({
    sources: [{ stocks: { length: 4 } }]
  })
  await page.evaluate(async () => {
    const { value: jobs } = await globalThis.causalstock.call('jobs.list')
    for (const { id } of jobs) await globalThis.causalstock.call('jobs.cancel', { id })
  })
  await expect(page.getByRole('status')).toBeEmpty()
  await close()
  sandbox.remove()
})
