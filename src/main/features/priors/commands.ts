import type { Command } from 'commander'
import { importOptions } from '@contract/imports'
import { DEFAULT_FALSE_RATE } from '@contract/graphs'
import { isBan, limitedStatements } from '@contract/precedence'
import { priorName, priorVersion, type PriorVersion, type Statement } from '@contract/priors'
import { engineChoice, retrainRequest } from '@contract/runs'
import { describeComparison } from '@contract/summaries'
import { counted, describeStatement } from '@contract/wording'
import { choice, toNumber, withSpellingOptions } from '../../cli/options'
import { Session } from '../../cli/session'
import { priorTable } from '../exports/tables'
import { compareRuns } from '../graphs/graphs'
import { startRetraining } from '../runs/starting'
import { importPrior, priorContent, priorHistory, priorsOf } from './priors'

const describePrior = ({ name, version, count, change }: PriorVersion): string =>
  `${name}, version ${version}: ${counted(count, 'statement')} (${change})`

const LISTED_CONFLICTS = 10

/** What a ban overrules, and the bans that a later statement lifts. */
function describeConflicts(statements: Statement[]): string[] {
  const lines = [...limitedStatements(statements)]
    .filter(([statement, { overruled }]) => overruled || isBan(statement))
    .map(([statement, { text }]) => `${describeStatement(statement)}. Holds: ${text}.`)
  const rest = lines.splice(LISTED_CONFLICTS)
  return rest.length ? [...lines, `And ${counted(rest.length, 'more conflict')}.`] : lines
}

export function addPriorCommands(program: Command): void {
  const prior = program.command('prior').description('import, export and list prior graphs')
  const priorCommand = (usage: string, description: string) =>
    prior.command(usage).description(description).requiredOption('--dataset <name>')

  withSpellingOptions(priorCommand('import <file>', "make a CSV of source,target,lag,belief the prior's next version"))
    .requiredOption('--prior <name>')
    .action(async (file: string, options: object, command: Command) => {
      const session = new Session(command)
      const name = priorName.parse(options)
      const saved = await importPrior(session.workspace, { ...name, ...importOptions.parse(options), file })
      describeConflicts(priorContent(session.workspace, name).statements).forEach((line) => session.note(line))
      session.summary(priorVersion.parse(saved), [describePrior(saved)])
    })

  priorCommand('export', 'print a prior as CSV')
    .requiredOption('--prior <name>')
    .option('--at <version>', 'an earlier version', toNumber)
    .action(async (options: { at?: number }, command: Command) => {
      const session = new Session(command)
      await session.table(
        priorTable(priorContent(session.workspace, { ...priorName.parse(options), version: options.at }).statements)
      )
    })

  priorCommand('list', "list a data set's priors, or one prior's versions")
    .option('--prior <name>')
    .action(({ dataset, prior }: { dataset: string; prior?: string }, command: Command) => {
      const session = new Session(command)
      const versions = prior
        ? priorHistory(session.workspace, { dataset, prior })
        : priorsOf(session.workspace, dataset)
      session.summary(
        priorVersion.array().parse(versions),
        versions.length
          ? versions.map(describePrior)
          : [prior ? `There is no prior named "${prior}".` : 'No priors yet.']
      )
    })

  program
    .command('retrain <from>')
    .description("continue from a run's weights with a prior, and show what changed on validation days")
    .requiredOption('--prior <name>')
    .requiredOption('--run <name>', 'a name for the result')
    .addOption(choice('--engine <name>', '(default: auto)', engineChoice.options))
    .action(async (from: string, options: object, command: Command) => {
      const request = retrainRequest.parse({ ...options, from })
      const session = new Session(command)
      await session.wait(startRetraining(session.workspace, request))
      const comparison = compareRuns(session.workspace, {
        run: request.run,
        other: request.from,
        fdr: DEFAULT_FALSE_RATE
      })
      session.summary(comparison, describeComparison(comparison))
    })
}
