import type { Sandbox } from './harness.ts'
import { MARKETS, plantMarket } from './planted-market.ts'

const ABLATIONS = ['whole', 'no TCD: own edges', 'no TCD: every edge', 'no news']

/** `default` against each baseline, and without its graph or its news, on markets that have something to find. */
export function baselines(sandbox: Sandbox): void {
  const planted = ['linear', 'magnitude', 'wide'] as const
  for (const name of planted)
    sandbox.run('import', plantMarket(MARKETS[name], 4, sandbox.path(name)).prices, '--dataset', name)
  sandbox.run('demo')
  for (const name of [...planted, 'Sample market']) {
    const run = (...args: string[]) => sandbox.run('experiment', 'run', ...args, '--dataset', name, '--seeds', '2')
    console.log(run('baselines'))
    console.log(run('table-2-default', '--models', ABLATIONS.join()))
  }
}
