import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { meanBy, sumBy } from 'es-toolkit'
import { hasArchive, keyOf, readCsv, recovery, type Sandbox } from './harness.ts'
import { MARKETS, plantMarket, type MarketKind } from './planted-market.ts'
import { runPeer } from './python.ts'
import { rounded, timed } from './timing.ts'

const SEEDS = (process.env.BENCH_SEEDS ?? '1,2,3').split(',').map(Number)

/** The time is all that a user waits for: start-up, every seed, the evidence, and printing the graph. */
function discoverIn(sandbox: Sandbox, folder: string) {
  const name = folder.slice(sandbox.folder.length)
  sandbox.run('import', join(folder, 'prices.csv'), '--dataset', name)
  const { result: graph, seconds } = timed(() => {
    sandbox.run('train', '--dataset', name, '--run', name)
    return sandbox.table('graph', name)
  })
  const truth = readCsv(join(folder, 'truth.csv')).map(keyOf)
  return { ...recovery(graph, truth), edges: truth.length, seconds }
}

function peersIn(folders: string[]) {
  const lines = runPeer('graph_peers.py', ...folders)
    .trim()
    .split('\n')
    .map((line) => line.split('\t'))
  const mean = (method: string, column: number) =>
    meanBy(
      lines.filter((line) => line[1] === method),
      (line) => Number(line[column])
    )
  return {
    granger: mean('granger', 2),
    lasso: mean('lasso', 2),
    pcmci: mean('pcmci', 2),
    pcmciSeconds: mean('pcmci', 3)
  }
}

function compareOn(sandbox: Sandbox, folders: string[]) {
  const ours = folders.map((folder) => discoverIn(sandbox, folder))
  const total = (figure: keyof (typeof ours)[number]) => sumBy(ours, (each) => each[figure])
  const counts = {
    discovered: rounded(total('discovered') / ours.length, 1),
    'false %': rounded((100 * total('wrong')) / (total('discovered') || 1), 0)
  }
  const seconds = rounded(total('seconds') / ours.length, 1)
  if (!total('edges')) return { discovered: counts.discovered, seconds }
  const { granger, lasso, pcmci, pcmciSeconds } = peersIn(folders)
  return {
    AP: rounded(total('averagePrecision') / ours.length, 3),
    Granger: rounded(granger, 3),
    lasso: rounded(lasso, 3),
    PCMCI: rounded(pcmci, 3),
    ...counts,
    'found %': rounded((100 * total('found')) / total('edges'), 0),
    seconds,
    'PCMCI seconds': rounded(pcmciSeconds, 1)
  }
}

/** Average precision over every possible edge, and what is discovered at 10%, on markets whose graph is known. */
export function discovery(sandbox: Sandbox): void {
  const planted = (name: string, market: MarketKind) =>
    SEEDS.map((seed) => {
      const folder = sandbox.path(`${name}-${seed}`)
      plantMarket(market, seed, folder)
      return folder
    })
  const families = Object.entries(MARKETS).map(([name, market]): [string, string[]] => [name, planted(name, market)])
  if (hasArchive('finance-cpt')) {
    const folder = sandbox.unpack('finance-cpt')
    const sets = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory())
    families.push(['finance-cpt', sets.map(({ name }) => join(folder, name))])
  } else console.log('finance-cpt is skipped: its archive is absent.')
  console.table(Object.fromEntries(families.map(([name, folders]) => [name, compareOn(sandbox, folders)])))
}
