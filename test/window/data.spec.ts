import { writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { Sandbox } from '../../bench/harness.ts'
import { launch } from './app.ts'

test('dropping a file, naming its columns, repairing a split and training on a subset', async () => {
  const sandbox = new Sandbox()
  const dates = Array.from({ length: 140 }, (_, day) => new Date(Date.UTC(2023, 0, 2 + day)).toISOString().slice(0, 10))
  const closeOf = (stock, day) =>
    ((100 + 3 * Math.sin(day * (stock + 1))) * (stock === 0 && day < 70 ? 3 : 1)).toFixed(2)
  const lines = ['A', 'B', 'C'].flatMap((ticker, stock) =>
    dates.map((date, day) => `${date};${ticker};${closeOf(stock, day)}`)
  )
  writeFileSync(sandbox.path('kurse.csv'), ['Datum;Symbol;Endwert', ...lines].join('\n'))
  const { page, button, open, rows, select, tab, drop, close } = await launch(sandbox.workspace)

  await expect(button('Import my data')).toBeVisible()
  await drop([sandbox.path('kurse.csv')])
  const preview = page.getByRole('region', { name: 'Preview of kurse.csv' })
  await expect(preview).toContainText('Not recognised')
  await select('Meaning of Endwert', /^close$/)
  await expect(preview).toContainText('Prices')
  await button('Import').click()
  await expect(page.getByRole('dialog')).toContainText('looks like a 3-for-1 split')
  await button('Done').click()

  await tab('Health')
  await expect(rows('Findings')).toHaveCount(1)
  await button('Adjust earlier prices').click()
  await expect(page.getByText('Nothing looks wrong')).toBeVisible()
  await tab('Coverage')
  await expect(page.getByText('A new run would use 2023-01-02')).toBeVisible()

  await tab('Stocks')
  for (const ticker of ['C', 'A']) await page.getByRole('checkbox', { name: `Tick ${ticker}`, exact: true }).click()
  await open('Training')
  await button('Start training').click()
  await expect
    .poll(() => sandbox.json('runs'), { timeout: 30_000 })
    .toMatchObject([{ status: 'trained', stocks: ['A', 'C'], dataVersion: 2 }])
  expect(
    sandbox
      .table('predict', 'run')
      .map(({ ticker }) => ticker)
      .sort()
  ).toEqual(['A', 'C'])
  await close()
  sandbox.remove()
})
