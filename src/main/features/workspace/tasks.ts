import type { TaskContext } from '../../jobs/context'
import { backUpWorkspace } from '../../store/copies'
import { removeDatasetAndRuns } from '../../store/removal'
import { requireDataset } from '../data/market-data'

/** After the first, each of its notes names a run that is not whole. */
export function backUp({ folder }: { folder: string }, context: TaskContext): void {
  context.report({ stage: 'Copying', fraction: 0 })
  const damaged = backUpWorkspace(context.store, folder)
  context.commit(() => [`The backup is in ${folder}.`, ...damaged])
}

export function removeDataset({ dataset }: { dataset: string }, context: TaskContext): void {
  const { id } = requireDataset(context.store, dataset)
  context.report({ stage: 'Deleting', fraction: 0 })
  removeDatasetAndRuns(context.store, id, (change) =>
    context.commit(() => {
      change()
      return [`Deleted "${dataset}".`]
    })
  )
}
