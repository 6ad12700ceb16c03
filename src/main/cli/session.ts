import { once } from 'node:events'
import { createInterface } from 'node:readline/promises'
import type { Command } from 'commander'
import { UserError } from '@contract/errors'
import type { Job } from '@contract/jobs'
import { duration } from '@contract/wording'
import { standardStreamAt } from '../features/exports/saving'
import { defaultWorkspaceFolder, openWorkspace, recover, upgradeWorkspace } from '../features/workspace/workspace'
import { csvPieces, type CsvTable } from '../formats/csv'
import type { Workspace } from '../jobs/queue'

const LOG_GAP_MS = 5000

/** The command's workspace, with any restore that was cut short finished. */
export function folderOf(command: Command): string {
  const folder = command.optsWithGlobals<{ workspace?: string }>().workspace ?? defaultWorkspaceFolder()
  const news = recover(folder)
  if (news) console.error(printable(news))
  return folder
}

/** These replace or move the workspace as it is, even a damaged one. */
const ON_CLOSED_WORKSPACE = ['restore', 'downgrade', 'move']

/** Comes before every command. */
export async function upgradeFor(command: Command): Promise<void> {
  if (ON_CLOSED_WORKSPACE.includes(command.name())) return
  for (const warning of await upgradeWorkspace(folderOf(command))) console.error(`Warning: ${printable(warning)}`)
}

/** One command's workspace and its ways of printing. Results go to standard output, all else to standard error. */
export class Session {
  readonly workspace: Workspace
  private readonly json: boolean
  /** With `--out /dev/stdout`, a summary would become part of the file. */
  private readonly outputIsFile: boolean

  constructor(command: Command) {
    this.workspace = openWorkspace(folderOf(command))
    this.json = command.optsWithGlobals<{ json?: boolean }>().json ?? false
    const { out } = command.opts<{ out?: string }>()
    this.outputIsFile = out !== undefined && standardStreamAt(out) === process.stdout
  }

  summary(data: unknown, lines: string[]): void {
    const print = this.outputIsFile ? console.error : console.log
    print(this.json ? JSON.stringify(data, null, 2) : lines.map(printable).join('\n'))
  }

  note(text: string): void {
    console.error(printable(text))
  }

  /** Asks a person at a terminal. A script has already made up its mind. */
  async confirm(question: string): Promise<void> {
    if (!process.stdin.isTTY || !process.stderr.isTTY) return
    const terminal = createInterface({ input: process.stdin, output: process.stderr })
    const answer = await terminal.question(`${printable(question)} [y/N] `).finally(() => terminal.close())
    if (!/^y/i.test(answer)) throw new UserError('unconfirmed', 'Nothing was deleted.')
  }

  async table(table: CsvTable): Promise<void> {
    for (const piece of csvPieces(table)) if (!process.stdout.write(piece)) await once(process.stdout, 'drain')
  }

  /** Shows the job's progress, and throws unless it succeeds. */
  async wait(job: Job): Promise<Job> {
    const { stderr } = process
    let loggedAt = performance.now()
    const ended = await this.workspace.jobs.finished(job, ({ stage, secondsLeft }) => {
      const line = secondsLeft === undefined ? stage : `${stage}; up to ${duration(secondsLeft)} left`
      if (stderr.isTTY) stderr.write(`\r\x1b[K${line}`)
      else if (performance.now() - loggedAt > LOG_GAP_MS) {
        loggedAt = performance.now()
        this.note(line)
      }
    })
    if (stderr.isTTY) stderr.write('\r\x1b[K')
    if (ended.status === 'succeeded') return ended
    throw UserError.from(ended.failure ?? { code: ended.status, message: `The job was ${ended.status}.` })
  }
}

/** Users' text must not steer the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, '�')
