import { writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { keyOf, Sandbox } from '../../bench/harness.ts'
import { launch } from './app.ts'

let sandbox, best
test.beforeEach(() => {
  sandbox = new Sandbox()
  best = sandbox.json('demo').edges[0]
})
test.afterEach(() => sandbox.remove())

const saved = () => sandbox.table('prior', 'export', '--dataset', 'Sample market', '--prior', 'My prior')

test('an edge is drawn, undone, redone and retrained on, and is there after a restart', async () => {
  const { page, button, open, rows, close } = await launch(sandbox.workspace)
  const stock = (ticker) => page.getByRole('img', { name: 'Prior network' }).getByText(ticker, { exact: true })
  const count = (text) => expect(page.getByRole('heading', { name: text, exact: true })).toBeVisible()
  await open('Prior')
  await page.getByLabel('Note').fill('Heard at a trade fair')
  // Retailers are last in the sample's supply chain and lead no one.
  await stock('MARV').hover()
  await page.mouse.down()
  await stock('ORVX').hover()
  await page.mouse.up()
  await count('1 statement')
  await button('Undo').click()
  await count('0 statements')
  await page.keyboard.press('ControlOrMeta+Shift+Z')
  await count('1 statement')

  await button('Retrain with this prior').click()
  await expect(page.getByText('The data contradict 1 of 1 belief')).toBeVisible()
  await expect(rows('Beliefs against the data')).toHaveText([/MARVORVXany lagpresentcontradicted/])
  await expect(page.getByRole('group', { name: 'Validation accuracy' })).toContainText(/\d% → \d/)
  await close()

  const again = await launch(sandbox.workspace)
  await again.open('Prior')
  await again.tab('Table')
  await expect(again.rows('Statements')).toHaveText([/MARVORVXany lagpresent90%Heard at a trade fair/])
  await again.tab('History')
  await expect(again.rows('Versions')).toHaveText([/Redo: MARV/, /Undo: MARV/, /MARV leads ORVX/])
  await again.close()
})

test('beliefs come from a learned edge, a rule, the matrix and a file, and an old version comes back', async () => {
  const { page, button, open, tab, rows, select, willChoose, close } = await launch(sandbox.workspace)
  const version = (number) => expect(page.getByText(`Saved as version ${number}`)).toBeVisible()
  await open('Graph')
  await page.getByRole('button', { name: `${best.source} leads ${best.target}` }).click()
  await button('State a belief about this edge…').click()
  await select('Belief', 'Forbidden')
  await page.getByLabel('Holds from').fill('2024-05-01')
  await button('Save').click()
  await open('Prior')
  await version(1)
  expect(saved().map((row) => [keyOf(row), row.belief, row.from])).toEqual([[keyOf(best), 'forbidden', '2024-05-01']])

  await button('Add an edge or a rule…').click()
  await select('Leaders', 'Sector: Retail', 'Retail')
  await select('Followers', 'Sector: Chips', 'Chips')
  await button('Save').click()
  await version(2)
  await tab('Matrix')
  await page.getByRole('img', { name: 'Prior matrix' }).click()
  await version(3)
  expect(saved()).toHaveLength(1 + 16 + 1)

  writeFileSync(sandbox.path('prior.csv'), 'source,target,lag,belief\nORVX,NOPE,1,present\n')
  await willChoose([sandbox.path('prior.csv')])
  await button('Import CSV').click()
  await expect(page.getByText('NOPE (line 2)')).toBeVisible()
  writeFileSync(sandbox.path('prior.csv'), 'source,target,lag,belief\nORVX,MARV,1,present\n')
  await button('Import CSV').click()
  await version(4)

  await tab('History')
  await rows('Versions').filter({ hasText: 'Retail to Chips' }).click()
  await button('Restore').click()
  await version(5)
  expect(saved()).toHaveLength(17)
  await close()
})
