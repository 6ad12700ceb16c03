import { join } from 'node:path'
import type { Handlers } from '@contract/calls'
import { UserError } from '@contract/errors'
import { isActive } from '@contract/jobs'
import { version } from '../../../../package.json'
import { restartFor, type Upkeep } from '../../desktop/upkeep'
import type { Workspace } from '../../jobs/queue'
import { checkMoveTarget } from '../../store/copies'
import { now } from '../../store/database'
import { keptFormats } from '../../store/layout'
import { checkBackup, checkFormatCopy } from '../../store/restoring'
import { startBackup } from './workspace'

/** The page checks a folder before it asks the user, so that the app does not quit only to refuse. */
export function createWorkspaceHandlers(workspace: Workspace, chosen: (path: string) => string) {
  /** A new folder inside the one that the user chose. */
  const folderIn = (folder: string, name: string) => join(chosen(folder), `CausalStock ${name}`)
  function restart(kind: Upkeep, subject: string): void {
    if (workspace.jobs.list().some(isActive))
      throw new UserError('busy', 'A job is running. Wait for it, or cancel it first.')
    restartFor(kind, subject)
  }
  return {
    'workspace.about': () => ({ folder: workspace.folder, version, olderFormats: keptFormats(workspace.folder) }),
    'workspace.backUp': ({ folder }) =>
      startBackup(workspace, folderIn(folder, `backup ${now().slice(0, 19).replaceAll(':', '-')}`)),
    'workspace.checkBackup': ({ folder }) => checkBackup(workspace.folder, chosen(folder)),
    'workspace.restore': ({ folder }) => restart('restore', chosen(folder)),
    'workspace.checkFormat': ({ format }) => checkFormatCopy(workspace.folder, format),
    'workspace.downgrade': ({ format }) => restart('downgrade-to', String(format)),
    'workspace.checkMove': ({ folder }) => checkMoveTarget(workspace.folder, folderIn(folder, 'workspace')),
    'workspace.move': ({ folder }) => restart('move-to', folderIn(folder, 'workspace'))
  } satisfies Partial<Handlers>
}
