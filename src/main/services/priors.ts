import { readPrior } from '../importing/prior'
import type { Store } from '../store/database'
import { insertPriorVersion } from '../store/priors'
import { listStocks } from '../store/stocks'
import { requireDataset } from './market-data'

export function importPrior(
  store: Store,
  request: { dataset: string; prior: string; file: string; encoding?: string }
) {
  const dataset = requireDataset(store, request.dataset)
  const statements = readPrior(
    request.file,
    new Set(listStocks(store, dataset).map(({ ticker }) => ticker)),
    request.encoding
  )
  return { version: insertPriorVersion(store, dataset.id, request.prior, statements), statements: statements.length }
}
