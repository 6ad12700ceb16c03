import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { readCsv, Sandbox } from '../../bench/harness.ts'
import { launch } from './app.ts'

test("an earlier version's edges are weighed again, a required one is shown, and exports follow the rate", async () => {
  const sandbox = new Sandbox()
  cpSync('test/fixtures/workspaces/format-4/workspace', sandbox.workspace, { recursive: true })
  const { dataset } = sandbox.json('runs').find(({ name }) => name === 'first')
  writeFileSync(sandbox.path('rule.csv'), 'source,target,lag,belief\nS002,S002,2,required\n')
  sandbox.run('prior', 'import', sandbox.path('rule.csv'), '--dataset', dataset, '--prior', 'rule')
  sandbox.run('retrain', 'first', '--prior', 'rule', '--run', 'ruled')
  const { page, button, open, tab, select, rows, willSave, cutOff, close } = await launch(
    sandbox.workspace,
    [1100, 640]
  )
  const summary = page.getByRole('region', { name: 'Summary' })

  await open('Graph')
  await expect(page.getByRole('region', { name: 'Best supported' })).toContainText('required')
  await tab('Edges')
  await expect(rows('Edges').filter({ hasText: 'required' })).toContainText([/S002.*S002.*2/])
  await expect.poll(cutOff).toEqual([])

  await select('Run', 'first')
  await expect(summary).toContainText('weighed by an earlier version')
  await expect(rows('Edges')).toHaveCount(0)
  await button('Weigh the edges again').click()
  await expect(summary).toContainText(/discovered at a false discovery rate of 10%/)
  await rows('Edges').first().click()
  await expect(page.getByLabel('Evidence')).toContainText('the move')
  await expect(rows('Edges').first().getByText('discovered')).toBeInViewport({ ratio: 1 })
  await button('Close').click()
  await tab('Over time')
  await expect(page.locator('td').first()).toBeVisible()
  await expect.poll(cutOff).toEqual([])
  await tab('Edges')

  await select('False discovery rate', '50%')
  await expect(summary).toContainText('rate of 50%')
  const shown = await rows('Edges').count()
  for (const [choice, file] of [
    ['Every edge as CSV', 'edges.csv'],
    ['Discovered edges as GraphML', 'edges.graphml']
  ]) {
    await willSave(sandbox.path(file))
    await button('Export').click()
    await page.getByText(choice).click()
    await expect(page.getByText(`Saved ${sandbox.path(file)}`)).toBeVisible()
  }
  const saved = readCsv(sandbox.path('edges.csv'))
  expect(saved).toEqual(sandbox.table('graph', 'first', '--fdr', '0.5'))
  expect(saved.filter(({ discovered }) => discovered === 'true')).toHaveLength(shown)
  expect(readFileSync(sandbox.path('edges.graphml'), 'utf8').match(/<edge /g)).toHaveLength(shown)

  await page.getByRole('switch', { name: 'Show candidates' }).click()
  await expect(rows('Edges').filter({ hasText: 'candidate' }).first()).toBeVisible()
  await page.getByLabel('Least strength').getByRole('slider').press('ArrowRight')
  await select('Find a stock', 'S001')
  await expect(rows('Edges').filter({ hasNotText: 'S001' })).toHaveCount(0)
  await close()
  sandbox.remove()
})
