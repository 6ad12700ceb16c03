import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { launch } from './app.ts'

test('an experiment file is run, compared, exported and deleted', async () => {
  const sandbox = new Sandbox()
  sandbox.run(
    'import',
    plantMarket({ ...MARKETS.linear, stocks: 6, days: 400 }, 1, sandbox.folder).prices,
    '--dataset',
    'm'
  )
  const models = { ours: { settings: { seeds: 1, epochs: 6 }, sweep: { lags: [2, 3] } }, line: { preset: 'logistic' } }
  writeFileSync(sandbox.path('e.json'), JSON.stringify({ name: 'mine', datasets: ['m'], seeds: 1, models }))
  const { page, button, open, rows, tab, willChoose, willSave, close } = await launch(sandbox.workspace)

  await open('Experiments')
  await willChoose([sandbox.path('e.json')])
  await button('Run an experiment').click()
  await page.getByText('From a file…').click()
  await expect(rows('Results')).toHaveCount(3)
  const [first] = sandbox.json('experiment', 'show', 'mine').rows
  await expect(rows('Results').first()).toContainText((100 * first.figures.accuracy.mean).toFixed(1))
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
  await button('Delete').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByText('Does CausalStock beat something simpler?')).toBeVisible()
  await close()
  sandbox.remove()
})
