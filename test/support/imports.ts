import { afterAll } from 'vitest'
import { parseCsv } from '../../bench/harness.ts'
import { checkHealth } from '../../src/main/features/data/health'
import { marketData, requireDataset } from '../../src/main/features/data/market-data'
import { importFiles, preview, repair, undo } from '../../src/main/features/data/tasks'
import { newsTable, priceTable } from '../../src/main/features/exports/tables'
import { csvPieces } from '../../src/main/formats/csv'
import { openStore, transaction } from '../../src/main/store/database'

/** Returns a function that starts a data set in a real store, to be filled by the import task in this process. */
export function useImports(sandbox) {
  const store = openStore(sandbox.workspace)
  afterAll(() => store.db.close())
  let count = 0
  const rowsOf = (table) => parseCsv([...csvPieces(table)].join(''))

  return () => {
    const dataset = `set ${++count}`
    async function perform(task, request) {
      let notes
      await task(
        { ...request, dataset },
        { store, report() {}, commit: (change) => (notes = transaction(store, change)) }
      )
      return notes.join('\n')
    }
    const add = (paths, options) => perform(importFiles, { ...options, paths: [paths].flat() })
    return {
      name: dataset,
      add,
      write: (name, content, options) => add(sandbox.write(`${dataset}/${name}`, content), options),
      repair: (request) => perform(repair, request),
      undo: (request) => perform(undo, request),
      preview: (name, content, options) =>
        preview({ ...options, dataset, paths: [sandbox.write(`${dataset}/${name}`, content)] }, { store }),
      store,
      summary: () => requireDataset(store, dataset),
      prices: () => rowsOf(priceTable(store, dataset)),
      news: () => rowsOf(newsTable(store, { dataset }, false)),
      health: () => checkHealth(store, dataset),
      data: (version) => marketData(store, requireDataset(store, dataset, version))
    }
  }
}
