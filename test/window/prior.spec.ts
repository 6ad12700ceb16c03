import { cpSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import Database from 'better-sqlite3'
import { keyOf, readCsv, Sandbox } from '../../bench/harness.ts'
import { launch } from './app.ts'

let demo, sandbox, best
test.beforeAll(() => {
  demo = new Sandbox()
  best = demo.json('demo').edges[0]
})
test.afterAll(() => demo.remove())
test.beforeEach(() => {
  sandbox = new Sandbox()
  cpSync(demo.workspace, sandbox.workspace, { recursive: true })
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
  await expect(again.rows('Statements')).toHaveText([/MARVORVXany lagpresent90%yesHeard at a trade fair/])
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
  await page.getByLabel('Holds from').fill('2024/05/01')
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

  writeFileSync(
    sandbox.path('prior.csv'),
    'source;target;lag;belief;confidence;from\nORVX;MARV;1;present;75%;02/04/2024\n'
  )
  await button('Import CSV').click()
  await expect(page.getByRole('dialog')).toContainText('02/04/2024 could be 2 April or 4 February')
  await select('Date order', 'Month first')
  await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click()
  await version(6)
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(saved()).toMatchObject([{ confidence: '0.75', from: '2024-02-04' }])
  await close()
})

test('what is typed is saved or refused, an edit says what it replaces, and Undo goes to what has the focus', async () => {
  const statements = ['ORVX,MARV,1,present,0.8,', 'ORVX,MARV,2,absent,0.999,Hard won', 'ORVX,MARV,,present,,']
  writeFileSync(sandbox.path('prior.csv'), ['source,target,lag,belief,confidence,note', ...statements].join('\n'))
  sandbox.run('prior', 'import', sandbox.path('prior.csv'), '--dataset', 'Sample market', '--prior', 'My prior')
  const { app, page, button, open, tab, rows, select, willSave, close } = await launch(sandbox.workspace, [1100, 640])
  const version = (number) => expect(page.getByText(`Saved as version ${number}`)).toBeVisible()
  const field = (name) => page.getByRole('textbox', { name }).last()
  const dialog = page.getByRole('dialog')
  const menu = (name) =>
    app.evaluate(({ Menu }, name) => {
      const { submenu } = Menu.getApplicationMenu().items.find(({ label }) => label === '&Edit')
      submenu.items.find(({ label }) => label === name).click()
    }, name)
  await open('Prior')
  await tab('Table')

  await test.step('an edit onto another lag', async () => {
    await rows('Statements').filter({ hasText: '80%' }).press('Enter')
    for (const [label, refused, accepted] of [
      ['Confidence', '0.8', '87,5 %'],
      ['Holds from', '2024-02-30', '']
    ]) {
      await field(label).fill(refused)
      await field(label).press('Enter')
      await expect(field(label)).toHaveAttribute('aria-invalid', 'true')
      await expect(button('Save')).toBeDisabled()
      await field(label).fill(accepted)
    }
    await select('Lag', '2 days')
    await expect(dialog).toContainText(/This replaces 1 statement:.*absent \(Hard won\)/)
    await version(1)
    await button('Replace').click()
    await version(2)
    expect(saved().map(({ lag, confidence }) => [lag, confidence])).toEqual([
      ['', '0.9'],
      ['2', '0.875']
    ])
  })

  await test.step('a ban over a single lag', async () => {
    await rows('Statements').filter({ hasText: 'any lag' }).click()
    await select('Belief', 'Forbidden')
    await expect(dialog).toContainText(/by 2 days.*Holds: no: banned/)
    await button('Save').click()
    await expect(rows('Statements')).toHaveText([/2 dayspresent87.5%no: banned/, /any lagforbiddenyes/])
    await expect(page.getByText('1 statement overruled by a ban')).toBeVisible()
    await page.locator('th', { hasText: 'Belief' }).click()
    await page.locator('th', { hasText: 'Belief' }).click()
    await willSave(sandbox.path('table.csv'))
    await button('Save Statements as CSV').click()
    await expect(page.getByText(/Saved .*table.csv/)).toBeVisible()
    expect(readCsv(sandbox.path('table.csv')).map((row) => row['Confidence, %'])).toEqual(['', '87.5'])
  })

  await test.step('Undo in a field, behind a dialog, and on the screen', async () => {
    await button('Add an edge or a rule…').click()
    await field('Note').fill('Typed')
    await menu('Undo')
    await expect(field('Note')).toHaveValue('')
    await menu('Redo')
    await expect(field('Note')).toHaveValue('Typed')
    await page.keyboard.press('ControlOrMeta+Z')
    await expect(field('Note')).toHaveValue('')
    await button('Cancel').focus()
    await page.keyboard.press('ControlOrMeta+Z')
    await menu('Undo')
    await button('Cancel').click()
    await expect(dialog).toHaveCount(0)
    await menu('Undo')
    await version(4)
    await menu('Redo')
    await version(5)
    await page.keyboard.press('ControlOrMeta+Z')
    await button('Redo').click()
    await tab('History')
    await expect(rows('Versions')).toHaveText([/Redo/, /Undo/, /Redo/, /Undo/, /forbidden/, /replacing 1/, /Imported/])
  })

  await test.step('the matrix takes no refused value, and asks before it replaces', async () => {
    await tab('Matrix')
    const clickCell = () => page.getByRole('img', { name: 'Prior matrix' }).click()
    await field('Confidence').fill('5')
    await clickCell()
    await expect(page.getByText('Nothing was stated.')).toBeVisible()
    await field('Confidence').fill('60')
    await clickCell()
    await version(8)
    await select('Belief', 'Required')
    await clickCell()
    await expect(dialog).toContainText('60% sure it is present')
    await button('Cancel').click()
    await select('Belief', 'Unknown')
    await clickCell()
    await version(9)
    expect(saved()).toHaveLength(2)
  })

  await test.step('a copy is exported, and trained on the ticked stocks with the chosen engine', async () => {
    await button('New…').click()
    await page.getByPlaceholder('Name').fill('Copy')
    await page.getByText('Start from').click()
    await button('Create').click()
    await version(1)
    await willSave(sandbox.path('copy.csv'))
    await button('Export CSV').click()
    await expect(page.getByText(/Saved .*copy.csv/)).toBeVisible()
    expect(readCsv(sandbox.path('copy.csv'))).toEqual(saved())
    await select('Prior', 'My prior')
    await version(9)

    // Training overwrites the engine that was asked for with the one that it used.
    new Database(sandbox.path('workspace', 'workspace.sqlite'))
      .exec('CREATE TRIGGER asked AFTER INSERT ON runs BEGIN UPDATE runs SET note = new.engine WHERE id = new.id; END')
      .close()
    await open('Settings')
    await page.locator('.n-radio', { has: page.locator('[value="cpu"]') }).click()
    await open('Data')
    const ticked = []
    for (const box of (await page.getByRole('checkbox', { name: /^Tick [A-Z]+$/ }).all()).slice(0, 3)) {
      await box.click()
      ticked.push((await box.getAttribute('aria-label')).slice('Tick '.length))
    }
    await open('Prior')
    await expect(page.getByText('A new run, on the 3 ticked stocks.')).toBeVisible()
    await button('Train with this prior').click()
    await expect(page.getByText('Continues “with My prior”, on its 3 stocks.')).toBeVisible()
    expect(sandbox.json('runs')[0]).toMatchObject({ stocks: ticked, note: 'cpu', prior: { version: 9 } })
    await button('Retrain with this prior').click()
    await expect(page.getByText('Continues “with My prior-2”')).toBeVisible()
    expect(sandbox.json('runs')[0]).toMatchObject({ stocks: ticked, note: 'cpu', parent: 'with My prior' })
  })
  await close()
})
