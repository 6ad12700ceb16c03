import { cpSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { Sandbox } from '../../bench/harness.ts'
import { launch } from './app.ts'

test('a run has the name, news and prior chosen, and one that died with the app is announced and resumed', async () => {
  const sandbox = new Sandbox()
  cpSync('test/fixtures/workspaces/format-4/workspace', sandbox.workspace, { recursive: true })
  writeFileSync(sandbox.path('rule.csv'), 'source,target,lag,belief\nS000,S001,1,forbidden\n')
  sandbox.run('prior', 'import', sandbox.path('rule.csv'), '--dataset', 'market', '--prior', 'rule')
  const runNamed = (wanted) => sandbox.json('runs').find(({ name }) => name === wanted)
  const noticesOf = ({ page }) => page.getByRole('region', { name: 'Notices' }).getByRole('alert')

  const first = await launch(sandbox.workspace, [1100, 640])
  // Until it is cancelled, this keeps the run waiting.
  const endless = { dataset: 'market', run: 'endless', settings: { epochs: 100_000, patience: 100_000, seeds: 1 } }
  await first.page.evaluate((request) => globalThis.causalstock.call('runs.start', request), endless)
  await first.open('Training')
  await first.page.getByRole('textbox', { name: /^Name/ }).fill(' Mine ')
  await first.select('News', 'None: prices only')
  await first.select('Prior', 'rule')
  await first.page.getByLabel('Most epochs', { exact: true }).fill('2')
  await first.button('Start training').click()
  await expect(first.page.getByRole('status')).toContainText('1 more')
  await Promise.all([first.app.waitForEvent('close'), first.app.process().kill('SIGKILL')])

  const second = await launch(sandbox.workspace, [1100, 640])
  await expect(noticesOf(second)).toContainText(['“endless” was interrupted', '“Mine” was interrupted'])
  await noticesOf(second).first().getByRole('button').click()
  await expect(noticesOf(second)).toHaveCount(1)
  await second.open('Training')
  await second.rows('Runs').filter({ hasText: 'Mine' }).click()
  await second.button('Resume').dblclick()
  await expect(second.button('Score the test days')).toBeVisible()
  await expect(noticesOf(second)).toHaveCount(0)
  expect(runNamed('Mine')).toMatchObject({ status: 'trained', scorer: null, prior: { name: 'rule', version: 1 } })
  await second.close()

  const third = await launch(sandbox.workspace, [1100, 640])
  await third.open('Training')
  await expect(third.rows('Runs').first()).toContainText('Mine')
  await expect(noticesOf(third)).toHaveCount(0)
  await third.close()
  sandbox.remove()
})
