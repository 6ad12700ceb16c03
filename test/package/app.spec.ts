import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { chromium, expect, test } from '@playwright/test'
import { Sandbox } from '../../bench/harness.ts'
import { electronRuntime, sandboxArguments } from '../../scripts/electron-runtime.ts'
import { MODELS } from '../../scripts/test-models.ts'

test('the Linux archive, unpacked elsewhere, has its fuses set, trains and scores with a language model', async () => {
  const sandbox = new Sandbox()
  const options = [`-c.electronDist=${dirname(electronRuntime())}`, `-c.directories.output=${sandbox.path('dist')}`]
  execFileSync('electron-builder', ['--linux', 'tar.gz', ...options], { stdio: 'inherit' })
  mkdirSync(sandbox.path('app'))
  const archive = readdirSync(sandbox.path('dist')).find((name) => name.endsWith('.tar.gz'))
  execFileSync('tar', ['xf', sandbox.path('dist', archive), '--strip-components=1', '-C', sandbox.path('app')])
  const executable = sandbox.path('app/causalstock')

  const fuses = await getCurrentFuseWire(executable)
  for (const fuse of [
    'RunAsNode',
    'EnableNodeOptionsEnvironmentVariable',
    'EnableNodeCliInspectArguments',
    'GrantFileProtocolExtraPrivileges'
  ])
    expect(String.fromCharCode(fuses[FuseV1Options[fuse]]), fuse).toBe('0')

  // With the inspector fused off no dialog can be answered, so the model is made the one last used.
  const rows = ['Acme beats forecasts', 'Acme recalls its product', 'Acme opens an office'].map(
    (headline) => `2024-03-04,ACME,${headline}`
  )
  execFileSync('tee', [sandbox.path('news.csv')], { input: ['date,ticker,headline', ...rows].join('\n') })
  sandbox.run('import', sandbox.path('news.csv'), '--dataset', 'news')
  sandbox.run('score', '--dataset', 'news', '--model', MODELS.instruct, '--limit', '1')

  const app = spawn(
    executable,
    [...sandboxArguments, `--workspace=${sandbox.workspace}`, '--remote-debugging-port=0'],
    { cwd: sandbox.folder, env: { ...process.env, PATH: '/usr/bin:/bin' } }
  )
  let log = ''
  app.stderr.on('data', (text) => (log += text))
  await expect.poll(() => log).toMatch(/ws:\/\//)
  const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(log)[0])).contexts()
  const page = context.pages()[0] ?? (await context.waitForEvent('page'))
  const button = (name) => page.getByRole('button', { name, exact: true })

  await button('News').click()
  await button('Estimate time and memory').click()
  await button('Start scoring').click()
  await expect
    .poll(() => sandbox.json('scorers', '--dataset', 'news'), { timeout: 90_000 })
    .toMatchObject([{ kind: 'local', scored: 3 }])
  await button('Data').click()
  await button('Try the sample market').click()
  await expect(page.getByText('Simulated', { exact: true })).toBeVisible()
  await button('Train a model').click()
  await button('Start training').click()
  await button('Score the test days').click({ timeout: 90_000 })
  await expect(page.getByText('the forecasts beat chance')).toBeVisible()
  await button('Forecast').click()
  await expect(page.getByRole('note')).toContainText('from prices')
  app.kill()
  await once(app, 'close')
  sandbox.remove()
})
