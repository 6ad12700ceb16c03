import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, test } from '@playwright/test'
import { CLI, Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket, writeScoredNews } from '../../bench/planted-market.ts'
import { electronRuntime, sandboxArguments } from '../../scripts/electron-runtime.ts'
import { hasModels, MODELS } from '../../scripts/test-models.ts'
import { canWatch, watched, WITHOUT_WATCH } from '../support/network.ts'
import { launch } from './app.ts'

let sandbox
test.beforeEach(() => (sandbox = new Sandbox()))
test.afterEach(() => sandbox.remove())

test('nothing connects anywhere through import, scoring, training and reporting', async () => {
  test.skip(!canWatch, WITHOUT_WATCH)
  const market = { ...MARKETS.linear, stocks: 4, days: 200 }
  writeScoredNews(market, 1, sandbox.path('news.csv'))
  const { executable, connections, programs } = watched(electronRuntime(), sandbox)
  const { page, button, open, drop, willSave, willChoose, close } = await launch(
    sandbox.workspace,
    undefined,
    executable
  )

  await expect(button('Import my data')).toBeVisible()
  await drop([plantMarket(market, 1, sandbox.folder).prices, sandbox.path('news.csv')])
  await page.getByPlaceholder('Name').fill('mispeled wurds')
  await button('Import').click()
  await button('Done').click()
  if (hasModels) await willChoose([MODELS.instruct, MODELS.encoder])
  const scorers = hasModels
    ? [
        { kind: 'local', model: MODELS.instruct },
        { kind: 'embedding', model: MODELS.encoder }
      ]
    : []
  for (const scorer of [{ kind: 'words' }, ...scorers]) {
    await page.evaluate(async (scorer) => {
      if (scorer.model) await globalThis.causalstock.call('files.choose', 'files')
      await globalThis.causalstock.call('scoring.start', { dataset: 'mispeled wurds', scorer, limit: 2 })
    }, scorer)
  }
  await expect
    .poll(() => sandbox.json('scorers', '--dataset', 'mispeled wurds').length, { timeout: 90_000 })
    .toBe(2 + scorers.length)
  await open('Training')
  await button('Start training').click()
  await willSave(sandbox.path('report.html'))
  await button('Save report').click({ timeout: 90_000 })
  await expect(page.getByText('report.html')).toBeVisible()
  await open('Forecast')
  await expect(page.getByRole('note')).toContainText('from prices')
  await open('Settings')
  await expect(page.getByText('threads')).toBeVisible()
  await close()
  expect(programs()).toBeGreaterThan(10)
  expect(connections()).toEqual([])
})

test('that watch does see a connection that a worker was asked to make', async () => {
  test.skip(!canWatch, WITHOUT_WATCH)
  const server = createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { executable, connections } = watched(process.execPath, sandbox)
  const env = { ...process.env, CAUSALSTOCK_GITHUB: `http://127.0.0.1:${server.address().port}` }
  await once(spawn(executable, [CLI, 'download', 'kdd17', '--workspace', sandbox.workspace], { env }), 'close')
  server.close()
  expect(connections()).toEqual([expect.stringContaining('127.0.0.1')])
})

test('the page can read no file, run no string, open no window and go nowhere', async () => {
  const { app, page, button } = await launch(sandbox.workspace)
  await expect(button('Import my data')).toBeVisible()
  const secret = sandbox.path('workspace/workspace.sqlite')
  const reached = await page.evaluate(async (secret) => {
    const read = (href) =>
      new Promise((resolve) =>
        globalThis.document.head.append(
          Object.assign(globalThis.document.createElement('link'), {
            rel: 'preload',
            as: 'script',
            href,
            onload: () => resolve(true),
            onerror: () => resolve(false)
          })
        )
      )
    const script = Object.assign(globalThis.document.createElement('script'), { textContent: 'globalThis.ran = true' })
    globalThis.document.body.append(script)
    const opened = globalThis.open('app://causalstock/index.html')
    globalThis.location.href = `file://${secret}`
    const outside = [
      `file://${secret}`,
      'app://causalstock/../main/cli.js',
      'app://causalstock/%2e%2e/main/cli.js',
      'app://causalstock/..%2fmain/cli.js'
    ]
    return [
      await read(globalThis.document.scripts[0].src),
      ...(await Promise.all(outside.map(read))),
      Boolean(globalThis.ran),
      Boolean(opened)
    ]
  }, secret)
  expect(reached).toEqual([true, false, false, false, false, false, false])
  expect([page.url(), app.windows().length]).toEqual(['app://causalstock/index.html', 1])
  await app.close()
})

test('a second instance gives way, and the window keeps its size', async () => {
  const first = await launch(sandbox.workspace, [1200, 700])
  expect(
    spawnSync(electronRuntime(), ['.', ...sandboxArguments, `--workspace=${sandbox.workspace}`], { timeout: 20_000 })
      .status
  ).toBe(0)

  await expect(first.button('Import my data')).toBeVisible()
  await first.close()

  const again = await launch(sandbox.workspace, null)
  expect(await again.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getContentSize())).toEqual([
    1200, 700
  ])
  await again.close()
})
