import { once } from 'node:events'
import { createInterface } from 'node:readline/promises'
import type { Command } from 'commander'
import { UserError } from '@contract/errors'
import type { Job } from '@contract/jobs'
import { duration } from '@contract/wording'
import { csvPieces, type CsvTable } from '../services/csv'
import { defaultWorkspaceFolder, openWorkspace, type Workspace } from '../services/workspace'

const LOG_GAP_MS = 5000

export const folderOf = (command: Command): string =>
  command.optsWithGlobals<{ workspace?: string }>().workspace ?? defaultWorkspaceFolder()

/** One command's workspace and its ways of printing. Results go to standard output, all else to standard error. */
export class Session {
  readonly workspace: Workspace
  private readonly json: boolean

  constructor(command: Command) {
    this.workspace = openWorkspace(folderOf(command))
    this.json = command.optsWithGlobals<{ json?: boolean }>().json ?? false
  }

  summary(data: unknown, lines: string[]): void {
    console.log(this.json ? JSON.stringify(data, null, 2) : lines.map(printable).join('\n'))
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
