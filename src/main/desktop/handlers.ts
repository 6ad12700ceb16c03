import type { Handlers } from '@contract/calls'
import { createDataHandlers } from '../features/data/handlers'
import { createExperimentHandlers } from '../features/experiments/handlers'
import { createExportHandlers } from '../features/exports/handlers'
import { createNewsHandlers } from '../features/news/handlers'
import { createPriorHandlers } from '../features/priors/handlers'
import { createRunHandlers } from '../features/runs/handlers'
import { createWorkspaceHandlers } from '../features/workspace/handlers'
import type { Workspace } from '../jobs/queue'
import type { QueryName } from '../workers/answers'
import type { FileDialogs } from './dialogs'

export function createHandlers(workspace: Workspace, dialogs: FileDialogs): Omit<Handlers, QueryName> {
  function chosen(path: string): string {
    dialogs.requireChosen([path])
    return path
  }
  return {
    ...createDataHandlers(workspace, dialogs),
    ...createNewsHandlers(workspace, dialogs),
    ...createPriorHandlers(workspace, dialogs),
    ...createRunHandlers(workspace),
    ...createExperimentHandlers(workspace, dialogs),
    ...createExportHandlers(workspace, dialogs),
    ...createWorkspaceHandlers(workspace, chosen),
    'files.choose': (kind) => dialogs.choose(kind),
    'jobs.list': () => workspace.jobs.list(),
    'jobs.cancel': ({ id }) => workspace.jobs.cancel(id)
  }
}
