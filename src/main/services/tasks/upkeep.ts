import { copyWorkspace } from '../../store/copies'
import { deleteDatasetRows } from '../../store/datasets'
import { RunFiles } from '../../store/run-files'
import { listRuns } from '../../store/runs'
import { requireDataset } from '../market-data'
import type { TaskContext } from './context'

export function backUp({ folder }: { folder: string }, context: TaskContext): void {
  context.report({ stage: 'Copying', fraction: 0 })
  copyWorkspace(context.store, folder)
  context.commit(() => [`The backup is in ${folder}.`])
}

export function removeDataset({ dataset }: { dataset: string }, context: TaskContext): void {
  const { store } = context
  const { id } = requireDataset(store, dataset)
  const runs = listRuns(store).filter(({ datasetId }) => datasetId === id)
  context.report({ stage: 'Deleting', fraction: 0 })
  context.commit(() => {
    deleteDatasetRows(store, id)
    return [`Deleted "${dataset}".`]
  })
  for (const run of runs) new RunFiles(store, run.id).removeAll()
  store.db.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)')
}
