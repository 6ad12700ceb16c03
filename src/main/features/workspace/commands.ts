import { resolve } from 'node:path'
import type { Command } from 'commander'
import { UserError } from '@contract/errors'
import { toNumber } from '../../cli/options'
import { folderOf, printable, Session } from '../../cli/session'
import { holdsWorkspace } from '../../store/restoring'
import { startRemoval } from '../data/datasets'
import { downgrade, move, restore, startBackup, type Outcome } from './workspace'

/** Every other command makes a workspace where there is none, which here would hide a mistyped path. */
function existingFolder(command: Command): string {
  const folder = folderOf(command)
  if (holdsWorkspace(folder)) return folder
  throw new UserError('no-workspace', `There is no workspace in ${folder}. Check the path.`)
}

/** A script has to be able to tell this from success, and from a failure that did nothing. */
const DONE_BUT_NOT_WHOLE = 2

function warnOf(damaged: string[]): void {
  for (const sentence of damaged) console.error(`Warning: ${printable(sentence)}`)
  if (damaged.length) process.exitCode = DONE_BUT_NOT_WHOLE
}

function tell({ done, damaged }: Outcome): void {
  console.log(printable(done))
  warnOf(damaged)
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
      const [done, ...damaged] = (await session.wait(startBackup(session.workspace, folder))).notes
      session.summary({ folder: resolve(folder), damaged }, [done])
      warnOf(damaged)
    })

  program
    .command('restore <folder>')
    .description('put a backup in the place of the workspace, keeping what was there')
    .action((backup: string, _: object, command: Command) => tell(restore(folderOf(command), backup)))

  program
    .command('downgrade')
    .description('go back to the workspace as an older CausalStock left it, keeping what was there')
    .option('--to <format>', 'the N of a backups/format-N.sqlite (default: the latest)', toNumber)
    .action(({ to }: { to?: number }, command: Command) => tell(downgrade(existingFolder(command), to)))

  program
    .command('move <folder>')
    .description('move the workspace into a new folder')
    .action((to: string, _: object, command: Command) => tell(move(existingFolder(command), to)))
}
