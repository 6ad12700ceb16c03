import { expect, test } from '@playwright/test'
import { Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { launch } from './app.ts'

test('what the window shows counts as a look, and its forecast goes into the journal', async () => {
  const sandbox = new Sandbox()
  const { prices } = plantMarket({ ...MARKETS.linear, stocks: 4, days: 300 }, 1, sandbox.folder)
  sandbox.run('import', prices, '--dataset', 'm')
  sandbox.run('train', '--dataset', 'm', '--run', 'r', '--epochs', '2', '--set', 'seeds=1', '--set', 'decoys=1')
  const window = await launch(sandbox.workspace)

  await window.open('Evaluation')
  await expect(window.page.getByText('looked at with 1 model and 0 portfolios')).toBeVisible()
  await window.open('Portfolio')
  await expect(window.page.getByText('looked at with 1 model and 1 portfolio.')).toBeVisible()
  await window.open('Forecast')
  await window.tab('Journal')
  await expect(window.rows('Journal')).toHaveCount(1)

  await window.close()
  sandbox.remove()
})
