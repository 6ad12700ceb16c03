import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { readCsv, Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { launch } from './app.ts'

test('an experiment file is run on the ticked stocks, exported as shown, kept after an import, and deleted', async () => {
  const sandbox = new Sandbox()
  sandbox.run(
    'import',
    plantMarket({ ...MARKETS.linear, stocks: 6, days: 400 }, 1, sandbox.folder).prices,
    '--dataset',
    'm'
  )
  const models = { ours: { settings: { seeds: 1, epochs: 6 }, sweep: { lags: [2, 3] } }, line: { preset: 'logistic' } }
  writeFileSync(sandbox.path('e.json'), JSON.stringify({ name: 'mine', datasets: ['m'], seeds: 1, models }))
  const { page, button, open, rows, tab, select, willChoose, willSave, close } = await launch(sandbox.workspace)

  async function start() {
    await willChoose([sandbox.path('e.json')])
    await button('Run an experiment').click()
    await page.getByText('From a file…').dblclick()
  }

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

  await willSave(sandbox.path('table.tex'))
  await button('Export').click()
  await page.getByText('LaTeX').click()
  await expect(page.getByText('table.tex')).toBeVisible()
  expect(readFileSync(sandbox.path('table.tex'), 'utf8')).toBe(
    sandbox.run('experiment', 'show', 'mine', '--format', 'latex')
  )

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

  await button('Compare with baselines').dblclick()
  await expect(page.getByText('On m version 2, 4 stocks')).toBeVisible()
  await button('Pause').click()
  await button('Resume').click()
  await button('Pause').click()
  await expect(button('Resume')).toBeVisible()
  expect(sandbox.json('experiment', 'list')).toMatchObject([
    { name: 'baselines on m', sources: [{ stocks: { length: 4 } }] }
  ])
  await close()
  sandbox.remove()
})
