import type { Dataset } from '@contract/datasets'
import type { Market } from '../market/market'
import type { Store } from '../store/database'
import { RunFiles } from '../store/run-files'
import type { StoredRun } from '../store/runs'
import type { RunResults } from '../training/ensemble'
import { marketData, requireDataset } from './market-data'
import { requireTrainedRun } from './runs'

/** A trained run's results, with the data as the run saw it. */
export function openResults(
  store: Store,
  name: string
): { run: StoredRun; dataset: Dataset; market: Market; results: RunResults } {
  const run = requireTrainedRun(store, name)
  const dataset = requireDataset(store, run.dataset, run.dataVersion)
  return { run, dataset, market: marketData(store, dataset).market, results: new RunFiles(store, run.id).readResults() }
}
