import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { CLI, hasArchive, type Sandbox } from './harness.ts'
import { MARKETS, plantMarket } from './planted-market.ts'
import { rounded, timed } from './timing.ts'

/** In megabytes: the high-water marks of a process and its children, added up. Linux only. */
function peakMemory(pid: number): number {
  const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)
  return children.reduce((sum, child) => sum + peakMemory(Number(child)), own)
}

async function train(sandbox: Sandbox, dataset: string) {
  const began = performance.now()
  const child = spawn(
    process.execPath,
    [CLI, 'train', '--dataset', dataset, '--run', dataset, '--workspace', sandbox.workspace],
    { stdio: 'ignore' }
  )
  let peak = 0
  const watcher = setInterval(() => {
    try {
      peak = Math.max(peak, peakMemory(child.pid as number))
    } catch {
      // The process has just ended, or this is not Linux.
    }
  }, 50)
  const status = await new Promise((resolve) => child.on('close', resolve))
  clearInterval(watcher)
  if (status !== 0) throw new Error(`Training on ${dataset} failed`)
  return { train: rounded((performance.now() - began) / 1000, 1), 'train MB': Math.round(peak) }
}

/** Imports what there is to time: two public data sets where they are at hand, and a large simulated market. */
function importInputs(sandbox: Sandbox): Record<string, number> {
  const sources: Record<string, string[]> = {}
  for (const name of ['acl18', 'kdd17']) {
    if (hasArchive(name)) sources[name] = [sandbox.unpack(name), '--benchmark', name]
    else console.log(`${name} is skipped: its archive is absent.`)
  }
  sources['500 stocks, 10 years'] = [plantMarket({ ...MARKETS.linear, stocks: 500 }, 7, sandbox.path('large')).prices]
  const seconds = Object.entries(sources).map(([name, source]) => [
    name,
    timed(() => sandbox.run('import', ...source, '--dataset', name)).seconds
  ])
  return Object.fromEntries(seconds) as Record<string, number>
}

/** Seconds for each command with the `default` preset, start-up included. */
export async function commands(sandbox: Sandbox): Promise<void> {
  const table: Record<string, object> = {}
  for (const [name, importSeconds] of Object.entries(importInputs(sandbox))) {
    const time = (...args: string[]) => rounded(timed(() => sandbox.run(...args)).seconds)
    table[name] = {
      import: rounded(importSeconds, 1),
      ...(await train(sandbox, name)),
      ...Object.fromEntries(
        ['evaluate', 'graph', 'predict', 'backtest'].map((command) => [command, time(command, name)])
      ),
      report: time('report', name, '--out', sandbox.path('report.html'))
    }
  }
  console.table(table)
}
