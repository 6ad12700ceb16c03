import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { _electron, type Locator, type Page } from '@playwright/test'
import { electronRuntime, sandboxArguments } from '../scripts/electron-runtime.ts'
import type { Sandbox } from './harness.ts'
import { MARKETS, plantMarket, writeScoredNews } from './planted-market.ts'

const PATIENCE_MS = 30_000
const WATCH_TASKS = `longest = 0; new PerformanceObserver((tasks) => {
  for (const { duration } of tasks.getEntries()) longest = Math.max(longest, duration)
}).observe({ type: 'longtask' })`
const FRAME = 'new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))'

/** From the action to the painted result. Playwright's own wait backs off to half a second, which would round times up. */
async function timeOf(page: Page, act: () => Promise<unknown>, result: Locator): Promise<number> {
  const began = performance.now()
  await act()
  while (!(await result.first().isVisible())) {
    if (performance.now() - began > PATIENCE_MS) throw new Error(`${result.toString()} never appeared`)
    await sleep(15)
  }
  await page.evaluate(FRAME)
  return Math.round(performance.now() - began)
}

async function wait(page: Page, control: Locator, result: Locator): Promise<number> {
  await control.waitFor()
  return timeOf(page, () => control.dispatchEvent('click'), result)
}

/** The longest that a call to the main process and a frame take together, until the job ends. */
async function worstStall(page: Page, seconds: number): Promise<number> {
  let worst = 0
  const until = performance.now() + 1000 * seconds
  while (performance.now() < until && (await page.getByRole('button', { name: 'Cancel' }).isVisible())) {
    const began = performance.now()
    await page.evaluate(`causalstock.call('jobs.list').then(() => ${FRAME})`)
    worst = Math.max(worst, performance.now() - began)
  }
  return Math.round(worst)
}

async function tour(workspace: string): Promise<Record<string, number>> {
  const began = performance.now()
  const app = await _electron.launch({
    executablePath: electronRuntime(),
    args: ['.', ...sandboxArguments, `--workspace=${workspace}`]
  })
  const page = await app.firstWindow()
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const tab = (name: string) => page.getByRole('tab', { name })
  const chart = (name: string) => page.getByRole('img', { name }).locator('canvas, svg')
  const table = (name: string) => page.locator(`[aria-label="${name}"] tbody tr`)
  await table('Stocks').first().waitFor()
  const times: Record<string, number> = { launch: Math.round(performance.now() - began) }

  await page.evaluate(WATCH_TASKS)
  times.health = await wait(page, tab('Health'), page.getByText('Nothing looks wrong').or(table('Findings')))
  times.coverage = await wait(page, tab('Coverage'), chart('Coverage'))
  times.network = await wait(page, button('Graph'), chart('Causal network'))
  times.candidates = await wait(page, page.getByRole('switch'), page.getByRole('switch', { checked: true }))
  times['heat map'] = await wait(page, tab('Heat map'), chart('Causal strength'))
  times['edge table'] = await wait(page, tab('Edges'), table('Edges'))
  times.evidence = await wait(page, table('Edges').first(), chart('Response to the leader'))
  times.news = await wait(page, button('News'), table('Headlines'))
  times.distributions = await wait(page, tab('Distributions'), chart('Distribution of sentiment'))
  await wait(page, tab('Headlines'), table('Headlines'))
  const search = () => page.getByPlaceholder('Search headlines').fill('no such words')
  times['search through every headline'] = await timeOf(page, search, page.getByText('No headline matches'))
  times.prior = await wait(page, button('Prior'), chart('Prior network'))
  await tab('Matrix').click()
  await chart('Prior matrix').first().waitFor()
  const edit = () => page.getByRole('img', { name: 'Prior matrix' }).click()
  times['prior edit'] = await timeOf(page, edit, page.getByText('Saved as version'))
  times.evaluation = await wait(page, button('Evaluation'), chart('Calibration'))
  times.forecast = await wait(page, button('Forecast'), table('Forecasts'))
  await table('Reasons').first().waitFor()
  const second = table('Forecasts').nth(1)
  const ticker = /S\d+/.exec(await second.innerText())?.[0]
  times.explanation = await wait(page, second, chart(`Reasons for ${ticker}`))
  times.portfolio = await wait(page, button('Portfolio'), chart('Portfolio value'))

  await app.evaluate(
    ({ dialog }, filePath) => {
      dialog.showSaveDialog = () => Promise.resolve({ canceled: false, filePath })
    },
    join(workspace, '../report.html')
  )
  times.report = await wait(page, button('Save report'), page.getByText('report.html'))
  times.experiments = await wait(page, button('Experiments'), page.getByText('beat something simpler'))
  times.settings = await wait(page, button('Settings'), page.getByText('Back up'))

  times['longest task on the page'] = await page.evaluate<number>('Math.round(longest)')

  await button('Training').click()
  await button('Start training').click()
  await button('Cancel').waitFor()
  times['worst stall while training'] = await worstStall(page, 10)
  // Ends the app at once, where closing it would ask about the job.
  await app.evaluate(({ app }) => app.exit()).catch(() => undefined)
  return times
}

/** Milliseconds until each screen has drawn. Run it under a display, or under xvfb-run. */
export async function window(sandbox: Sandbox): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY)
    return console.log('Skipped: there is no display. Run it under xvfb-run.')
  const tours: Record<string, Record<string, number>> = {}
  for (const stocks of [30, 500]) {
    const name = `${stocks} stocks, 10 years`
    sandbox.run('import', plantMarket({ ...MARKETS.linear, stocks }, 8, sandbox.path(name)).prices, '--dataset', name)
    sandbox.run('train', '--dataset', name, '--run', name, '--epochs', '8')
    writeScoredNews({ ...MARKETS.linear, stocks, days: 2000 }, 8, sandbox.path('news.csv'))
    sandbox.run('import', sandbox.path('news.csv'), '--dataset', name)
    for (const [screen, time] of Object.entries(await tour(sandbox.workspace)))
      tours[screen] = { ...tours[screen], [name]: time }
    rmSync(join(sandbox.workspace, 'window'), { recursive: true, force: true, maxRetries: 5 })
  }
  console.table(tours)
}
