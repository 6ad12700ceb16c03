import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync
} from 'node:fs'
import { chromium, expect, test } from '@playwright/test'
import Database from 'better-sqlite3'
import { attempt } from 'es-toolkit'
import { Sandbox } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { launch } from './app.ts'

let sandbox
test.beforeEach(() => (sandbox = new Sandbox()))
test.afterEach(() => {
  for (const pid of linesOf('pids').filter(isRunning)) process.kill(Number(pid), 'SIGKILL')
  sandbox.remove()
})

const linesOf = (name) => (attempt(() => readFileSync(sandbox.path(name), 'utf8'))[1] ?? '').split('\n').slice(0, -1)
const isRunning = (pid) => existsSync(`/proc/${pid}/exe`)
const copyIn = () => cpSync('test/fixtures/workspaces/format-4/workspace', sandbox.workspace, { recursive: true })
const SLOW = { timeout: 60_000 }

/** Apps that this one starts are out of the test's hands, so they note their process, and what their dialogs say. */
async function followRestarts(app) {
  writeFileSync(
    sandbox.path('follow.cjs'),
    `const note = (name, line) => require('node:fs').appendFileSync(__dirname + '/' + name, line + '\\n')
    note('pids', process.pid)
    Object.assign(require('electron').dialog, {
      showMessageBoxSync: ({ message, detail }) => note('said', message + detail),
      showErrorBox: (title, detail) => note('said', title + detail)
    })`
  )
  await app.evaluate((_, hook) => void process.argv.splice(1, 0, '-r', hook), sandbox.path('follow.cjs'))
}

/** Confirms the open question, and waits until the app has quit. */
async function confirmRestart({ app, page }, verb) {
  await followRestarts(app)
  rmSync(sandbox.path('workspace/window/DevToolsActivePort'), { force: true })
  // The next app inherits this one's output, so only the process itself can be waited for.
  const { pid } = app.process()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: verb })
    .click()
    .catch(() => {})
  await expect.poll(() => isRunning(pid), SLOW).toBe(false)
}

/** The Settings screen of the app that started itself again on this folder. */
async function restartedSettings(workspace) {
  const portFile = `${workspace}/window/DevToolsActivePort`
  await expect.poll(() => attempt(() => readFileSync(portFile, 'utf8'))[1] ?? '', SLOW).toContain('\n')
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${parseInt(readFileSync(portFile, 'utf8'))}`)
  const [context] = browser.contexts()
  const page = context.pages()[0] ?? (await context.waitForEvent('page'))
  await page.getByRole('navigation').getByRole('button', { name: 'Settings' }).click()
  return page
}

async function settings() {
  const window = await launch(sandbox.workspace, [1100, 640])
  await window.open('Settings')
  return window
}

test('quitting asks during a job and only then, and the answer is obeyed', async () => {
  sandbox.run('import', plantMarket(MARKETS.linear, 1, sandbox.folder).prices, '--dataset', 'm')
  const quitAnswering = ({ app }, answer) =>
    app.evaluate(
      ({ app, dialog }, [answer, said]) => {
        dialog.showMessageBoxSync = (_, { message, buttons }) => {
          process.getBuiltinModule('fs').appendFileSync(said, `${message}\n`)
          return buttons.indexOf(answer)
        }
        setImmediate(() => app.quit())
      },
      [answer, sandbox.path('said')]
    )
  const busy = await launch(sandbox.workspace)
  const endless = { dataset: 'm', run: 'long', settings: { epochs: 100_000, patience: 100_000, seeds: 1 } }
  await busy.page.evaluate((request) => globalThis.causalstock.call('runs.start', request), endless)
  await expect(busy.page.getByRole('status')).toContainText('epoch', SLOW)

  await quitAnswering(busy, 'Keep working')
  await expect.poll(() => linesOf('said')).toEqual(['A job is still running. Quit anyway?'])
  expect(sandbox.json('runs')[0].status).toBe('training')
  await Promise.all([busy.app.waitForEvent('close', SLOW), quitAnswering(busy, 'Quit')])
  expect([linesOf('said').length, sandbox.json('runs')[0].status]).toEqual([2, 'interrupted'])

  const idle = await launch(sandbox.workspace)
  await idle.open('Training')
  await expect(idle.button('Resume')).toBeVisible()
  await Promise.all([idle.app.waitForEvent('close', SLOW), quitAnswering(idle, 'Keep working')])
  expect(linesOf('said')).toHaveLength(2)
})

test.describe('a change that restarts the app', () => {
  test.skip(process.platform !== 'linux', 'It follows processes through /proc.')

  test('Restore checks the folder while the app is open, and the app comes back with the backup', async () => {
    copyIn()
    mkdirSync(sandbox.path('safe'))
    const window = await settings()
    const { page, button, willChoose } = window
    await willChoose([sandbox.path('safe')])
    await button('Restore…').click()
    await expect(page.getByText('holds no backup')).toBeVisible()
    await expect(page.getByRole('dialog')).toHaveCount(0)

    await button('Back up…').click()
    await expect(page.getByText('Backed up to')).toBeVisible(SLOW)
    const backup = sandbox.path('safe', readdirSync(sandbox.path('safe'))[0])
    truncateSync(`${backup}/runs/2/results.safetensors`, 100)
    await button('Delete market').click()
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
    await expect(button('Delete market')).toHaveCount(0, SLOW)

    await willChoose([backup])
    await button('Restore…').click()
    await expect(page.getByRole('dialog')).toContainText('The run "walked" cannot be used')
    await confirmRestart(window, 'Restore')
    const restarted = await restartedSettings(sandbox.workspace)
    await expect(restarted.getByRole('button', { name: 'Delete market' })).toBeVisible()
    expect(linesOf('said')).toEqual([expect.stringMatching(/^Restored.*"walked"/)])
  })

  test("saving and Move refuse the workspace's own places, and Move reopens in the new folder", async () => {
    copyIn()
    mkdirSync(sandbox.path('workspace/window'))
    writeFileSync(sandbox.path('workspace/window/x'), 'Mine\n')
    symlinkSync('workspace/workspace.sqlite', sandbox.path('link'))
    const window = await settings()
    const { page, button, willChoose, willSave } = window
    await willSave(sandbox.path('link'))
    const refusals = await page.evaluate(() =>
      Promise.all([
        globalThis.causalstock.call('files.saveTable', { title: 'a', header: ['b'], rows: [] }),
        globalThis.causalstock.call('files.saveChart', { title: 'a', format: 'png', bytes: new Uint8Array(1) }),
        globalThis.causalstock.call('files.export', { kind: 'prices', dataset: 'market' })
      ])
    )
    expect(refusals.map(({ failure }) => failure?.code)).toEqual(['own-file', 'own-file', 'own-file'])

    await willChoose([sandbox.path('workspace/runs')])
    await button('Move…').click()
    await expect(page.getByText("inside the workspace's own folders")).toBeVisible()
    await willChoose([sandbox.folder])
    await button('Move…').click()
    await confirmRestart(window, 'Move')
    const moved = sandbox.path('CausalStock workspace')
    const restarted = await restartedSettings(moved)
    await expect(restarted.getByText(`kept in ${moved}`)).toBeVisible()
    await expect(restarted.getByRole('button', { name: 'Delete market' })).toBeVisible()
    expect(readdirSync(sandbox.workspace)).toEqual(['window'])
    expect(linesOf('workspace/window/x')).toEqual(['Mine'])
  })

  test('Go back leaves the older format with no log beside it, and the app stays closed', async () => {
    copyIn()
    const window = await settings()
    await window.button('Go back to format 4…').click()
    await confirmRestart(window, 'Go back')
    await expect.poll(() => linesOf('said'), SLOW).toEqual([expect.stringContaining('back in format 4')])
    await expect.poll(() => linesOf('pids').map(isRunning), SLOW).toEqual([false])
    expect(existsSync(sandbox.path('workspace/workspace.sqlite-wal'))).toBe(false)
    const db = new Database(sandbox.path('workspace/workspace.sqlite'))
    expect(db.pragma('user_version', { simple: true })).toBe(4)
    db.close()
  })
})
