import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { CLI, hasArchive, type Sandbox } from './harness.ts'
import { MARKETS, plantMarket } from './planted-market.ts'
import { rounded, timed } from './timing.ts'

const PUBLIC = ['acl18', 'kdd17', 'cmin-us', 'sp500']
const SIMULATED = '500 stocks, 10 years'

/** In megabytes: the high-water marks of a process and its children, added up. Linux only. */
function peakMemory(pid: number): number {
  const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)
  return children.reduce((sum, child) => sum + peakMemory(Number(child)), own)
}

/** The seconds and the memory of a long command. */
async function watched(sandbox: Sandbox, command: string, ...args: string[]) {
  const began = performance.now()
  const child = spawn(process.execPath, [CLI, command, ...args, '--workspace', sandbox.workspace], { stdio: 'ignore' })
  let peak = 0
  const watcher = setInterval(() => {
    try {
      peak = Math.max(peak, peakMemory(child.pid as number))
    } catch {
      // The process has just ended, or this is not Linux.
    }
  }, 50)
  await once(child, 'close')
  clearInterval(watcher)
  if (child.exitCode !== 0) throw new Error(`causalstock ${command} ${args.join(' ')} failed`)
  return { [command]: rounded((performance.now() - began) / 1000, 1), [`${command} MB`]: Math.round(peak) }
}

function sourceOf(sandbox: Sandbox, name: string): string[] {
  if (name === SIMULATED) return [plantMarket({ ...MARKETS.linear, stocks: 500 }, 7, sandbox.path('large')).prices]
  return [sandbox.unpack(name), ...(name === 'sp500' ? [] : ['--benchmark', name])]
}

async function routine(sandbox: Sandbox, name: string): Promise<Record<string, number>> {
  const time = (...args: string[]) => rounded(timed(() => sandbox.run(...args)).seconds)
  const dataset = ['--dataset', name]
  const jobs = {
    ...(await watched(sandbox, 'import', ...sourceOf(sandbox, name), ...dataset)),
    ...(['acl18', 'cmin-us'].includes(name) && { score: time('score', ...dataset) }),
    ...(await watched(sandbox, 'train', ...dataset, '--run', name))
  }
  const results = ['evaluate', 'graph', 'predict', 'backtest'].map((command) => [command, time(command, name)] as const)
  const [leader, follower] = sandbox.table('predict', name).map(({ ticker }) => ticker)
  writeFileSync(sandbox.path('prior.csv'), `source,target,lag,belief\n${leader},${follower},1,present\n`)
  return {
    ...jobs,
    ...Object.fromEntries(results),
    explain: time('explain', name, follower),
    'what-if': time('what-if', name, leader, '--move', '3'),
    report: time('report', name, '--out', sandbox.path('report.html')),
    health: time('health', ...dataset),
    'prior import': time('prior', 'import', sandbox.path('prior.csv'), ...dataset, '--prior', 'one'),
    runs: time('runs')
  }
}

/** Seconds for each command with the `default` preset and the word list, start-up included. */
export async function commands(sandbox: Sandbox): Promise<void> {
  const table: Record<string, object> = {}
  for (const name of [...PUBLIC, SIMULATED]) {
    if (name !== SIMULATED && !hasArchive(name)) console.log(`${name} is skipped: its archive is absent.`)
    else
      for (const [command, figure] of Object.entries(await routine(sandbox, name)))
        table[command] = { ...table[command], [name]: figure }
  }
  console.table(table)
}
