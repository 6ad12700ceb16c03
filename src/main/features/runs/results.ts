import { once } from 'es-toolkit'
import type { Dataset } from '@contract/datasets'
import type { RunResults } from '../../discovery/run-results'
import type { Market } from '../../market/market'
import type { Store } from '../../store/database'
import { RunFiles } from '../../store/run-files'
import type { StoredRun } from '../../store/runs'
import { marketData, requireDataset } from '../data/market-data'
import { requireTrainedRun } from './runs'

/** A trained run's results, with the data as the run saw it. Each part is read when it is first used. */
export interface OpenRun {
  run: StoredRun
  dataset: Dataset
  readonly market: Market
  readonly results: RunResults
}

const lastOpened = new WeakMap<Store['db'], OpenRun>()

/** A trained run's results never change, so the one last opened is kept for the next screen that asks. */
export function openResults(store: Store, name: string): OpenRun {
  const run = requireTrainedRun(store, name)
  const last = lastOpened.get(store.db)
  if (last?.run.id === run.id) return Object.assign(last, { run })
  const dataset = requireDataset(store, run.dataset, run.dataVersion)
  const market = once(() => marketData(store, dataset).marketOf(run.stocks, { rules: run.priceRules }))
  const results = once(() => new RunFiles(store, run.id).readResults())
  const opened = {
    run,
    dataset,
    get market() {
      return market()
    },
    get results() {
      return results()
    }
  }
  lastOpened.set(store.db, opened)
  return opened
}
