import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Command } from 'commander'
import { UserError } from '@contract/errors'
import { startRemoval } from '../services/datasets'
import { move, restore, startBackup } from '../services/workspace'
import { DATABASE } from '../store/database'
import { folderOf, printable, Session } from './session'

/** Every other command makes a workspace where there is none, which here would hide a mistyped path. */
function existingFolder(command: Command): string {
  const folder = folderOf(command)
  if (existsSync(join(folder, DATABASE))) return folder
  throw new UserError('no-workspace', `There is no workspace in ${folder}. Check the path.`)
}

export function addWorkspaceCommands(program: Command): void {
  program
    .command('delete-dataset <name>')
    .description('delete a data set with its news, scores, priors, runs and journal, and free the space')
    .option('--yes', 'do it')
    .action(async (name: string, { yes }: { yes?: boolean }, command: Command) => {
      if (!yes)
        throw new UserError(
          'unconfirmed',
          `This deletes "${name}" with its news, scores, priors, runs and journal, for good.`,
          'yes'
        )
      const session = new Session(command)
      session.summary({ deleted: name }, (await session.wait(startRemoval(session.workspace, name))).notes)
    })

  program
    .command('backup <folder>')
    .description('copy the workspace, less downloaded models, into a new folder')
    .action(async (folder: string, _: object, command: Command) => {
      existingFolder(command)
      const session = new Session(command)
      session.summary({ folder: resolve(folder) }, (await session.wait(startBackup(session.workspace, folder))).notes)
    })

  program
    .command('restore <folder>')
    .description('put a backup in the place of the workspace, keeping what was there')
    .action((backup: string, _: object, command: Command) => {
      console.log(printable(`Restored. What was there before is in ${restore(folderOf(command), backup)}.`))
    })

  program
    .command('move <folder>')
    .description('move the workspace into a new folder')
    .action((to: string, _: object, command: Command) => {
      move(existingFolder(command), to)
      console.log(printable(`The workspace is now in ${resolve(to)}.`))
    })
}
