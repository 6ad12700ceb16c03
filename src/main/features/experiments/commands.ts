import type { Command } from 'commander'
import { UserError } from '@contract/errors'
import { describeSources } from '@contract/experiment-wording'
import { experimentRequest, tableFormat, type ExperimentRequest } from '@contract/experiments'
import { counted } from '@contract/wording'
import { choice, toNumber } from '../../cli/options'
import { Session } from '../../cli/session'
import { tableOf } from '../../formats/csv'
import { renderExperiment } from '../../formats/experiment-tables'
import { recordShown } from '../results/showing'
import { runInWorker } from '../../jobs/worker-process'
import { listExperiments } from '../../store/experiments'
import { saveContent } from '../exports/saving'
import { deleteExperiment, experimentResults, mergeResults, planOf, startExperiment } from './experiments'

interface Options {
  format?: string
  out: string
  dataset?: string
  stocks?: string[]
}

function requestOf(file: string, options: Options): ExperimentRequest {
  const { dataset, stocks } = options
  if (stocks && !dataset)
    throw new UserError('which-dataset', 'Name the data set that the stocks belong to.', 'dataset')
  return experimentRequest.parse({ ...options, file, subset: stocks && { dataset, stocks } })
}

function print(session: Session, name: string, { format = 'markdown' }: Options): void {
  const results = recordShown(session.workspace, experimentResults(session.workspace, name))
  for (const note of results.notes) session.note(note)
  if (results.done < results.cells) session.note(`${results.done} of ${counted(results.cells, 'cell')} have been run.`)
  session.summary(results, [renderExperiment(results, tableFormat.parse(format)).trimEnd()])
}

export function addExperimentCommands(program: Command): void {
  const experiment = program.command('experiment').description('compare models over data sets, settings and seeds')
  const format = () => choice('--format <name>', '(default: markdown)', tableFormat.options)
  const fromFile = (usage: string, description: string) =>
    experiment
      .command(usage)
      .description(description)
      .option('--dataset <name>', "run it on this data set in place of the file's")
      .option('--stocks <tickers>', 'only these stocks of --dataset, with commas between', (text) => text.split(','))
      .option('--models <labels>', 'only these, with commas between', (text) => text.split(','))
      .option('--seeds <n>', 'this many seeds', toNumber)

  fromFile(
    'run <file>',
    'run the cells that are left, and print the table; the file may be a name such as table-1 or baselines'
  )
    .addOption(format())
    .action(async (file: string, options: Options, command: Command) => {
      const session = new Session(command)
      const { subject } = await session.wait(await startExperiment(session.workspace, requestOf(file, options)))
      print(session, subject, options)
    })

  fromFile('cells <file>', 'list the cells as CSV').action(async (file: string, options: Options, command: Command) => {
    const session = new Session(command)
    const { cells } = await planOf(session.workspace, requestOf(file, options))
    await session.table(
      tableOf(cells.map(({ dataset, model, setting, seed }, at) => ({ cell: at + 1, dataset, model, setting, seed })))
    )
  })

  fromFile('cell <file> <number>', 'run one cell, and write its result for `merge`')
    .requiredOption('--out <file>')
    .action(async (file: string, number: string, options: Options, command: Command) => {
      const session = new Session(command)
      const { cells } = await planOf(session.workspace, requestOf(file, options))
      const cell = cells.find((_, at) => at + 1 === Number(number))
      if (!cell) throw new UserError('no-such-cell', `There is no cell ${number}. They run from 1 to ${cells.length}.`)
      const [result] = await runInWorker({
        task: 'cells',
        input: { cells: [cell], save: false },
        workspace: session.workspace.folder
      })
      await saveContent(session.workspace, options.out, JSON.stringify(result))
    })

  fromFile('merge <file> <results...>', 'take in the results of cells, and print the table')
    .addOption(format())
    .action(async (file: string, results: string[], options: Options, command: Command) => {
      const session = new Session(command)
      const plan = await planOf(session.workspace, requestOf(file, options))
      session.note(`Added ${counted(mergeResults(session.workspace, plan, results), 'result')}.`)
      print(session, plan.file.name, options)
    })

  experiment
    .command('show <name>')
    .description("print an experiment's table as it stands")
    .addOption(format())
    .action((name: string, options: Options, command: Command) => print(new Session(command), name, options))

  experiment
    .command('list')
    .description('list the experiments that have been started')
    .action((_: object, command: Command) => {
      const session = new Session(command)
      const all = listExperiments(session.workspace)
      session.summary(
        all,
        all.length
          ? all.map(
              ({ name, done, cells, sources }) =>
                `${name}: ${done} of ${counted(cells, 'cell')}, on ${describeSources(sources)}`
            )
          : ['None yet. Try `experiment run baselines --dataset NAME`.']
      )
    })

  experiment
    .command('delete <name>')
    .description('delete an experiment and its results')
    .action(async (name: string, _: object, command: Command) => {
      const session = new Session(command)
      await session.confirm(`Delete the experiment "${name}"?`)
      deleteExperiment(session.workspace, name)
      session.summary({ deleted: name }, [`Deleted ${name}.`])
    })
}
