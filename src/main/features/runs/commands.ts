import { InvalidArgumentError, Option, type Command } from 'commander'
import type { Job } from '@contract/jobs'
import { engineChoice, engineName, run as runSchema, runEdit, trainRequest, type EngineName } from '@contract/runs'
import { preset } from '@contract/settings'
import { describeRun, describeSplit } from '@contract/summaries'
import { toNumber } from '../../cli/options'
import { Session } from '../../cli/session'
import { listRuns } from '../../store/runs'
import { listDevices } from './engines'
import { deleteRun, editRun, requireRun } from './runs'
import { resumeTraining, startTraining } from './starting'

function collectSetting(text: string, settings: object = {}): object {
  const [, name, value] = /^(\w+)=(.+)$/.exec(text) ?? []
  if (!name) throw new InvalidArgumentError('Write it as name=value, such as lags=3.')
  const flag = { true: true, false: false }[value]
  return { ...settings, [name]: flag ?? (Number.isNaN(Number(value)) ? value : Number(value)) }
}

async function printWhenTrained(session: Session, job: Job): Promise<void> {
  await session.wait(job)
  const run = runSchema.parse(requireRun(session.workspace, job.subject))
  for (const warning of run.warnings) session.note(warning)
  session.summary(run, [describeRun(run), describeSplit(run)])
}

export function addRunCommands(program: Command): void {
  program
    .command('train')
    .description("train a model on a data set's prices, and on its news where that is scored")
    .requiredOption('--dataset <name>')
    .requiredOption('--run <name>', 'a name for the result')
    .addOption(new Option('--preset <name>').choices(preset.options))
    .option('--prior <name>', 'a prior graph of this data set')
    .option('--stocks <tickers>', 'train on these only, such as AAPL,MSFT', (text) => text.split(','))
    .option('--scorer <id>', 'whose news features to use, by its id in `scorers`, or none', (text) =>
      text === 'none' ? text : toNumber(text)
    )
    .option('--seed <n>', 'the same seed gives the same result (default: 1)', toNumber)
    .option('--epochs <n>', 'the most epochs to train', toNumber)
    .addOption(new Option('--engine <name>', '(default: auto)').choices(engineChoice.options))
    .option('--valid-from <date>', 'the first validation day')
    .option('--test-from <date>', 'the first test day')
    .option('--walk <days>', 'retrain every so many test days, and join the forecasts', toNumber)
    .addOption(
      new Option('--window <kind>', "a walk's training days (default: growing)").choices(['growing', 'rolling'])
    )
    .option('--set <name=value>', 'change one setting of the preset; may be repeated', collectSetting)
    .action(
      async (
        { epochs, set, walk, window, ...options }: { epochs?: number; set?: object; walk?: number; window?: string },
        command: Command
      ) => {
        const request = trainRequest.parse({
          ...options,
          walk: (walk ?? window) === undefined ? undefined : { every: walk, window },
          settings: { ...set, ...(epochs !== undefined && { epochs }) }
        })
        const session = new Session(command)
        await printWhenTrained(session, startTraining(session.workspace, request))
      }
    )

  program
    .command('resume <run>')
    .description('continue an interrupted run')
    .addOption(new Option('--engine <name>', '(default: the one that it began on)').choices(engineName.options))
    .action(async (run: string, { engine }: { engine?: EngineName }, command: Command) => {
      const session = new Session(command)
      await printWhenTrained(session, resumeTraining(session.workspace, run, engine))
    })

  program
    .command('engines')
    .description('list the engines and their devices, or why one is not available')
    .action(async (_: object, command: Command) => {
      const session = new Session(command)
      const devices = await listDevices(session.workspace)
      session.summary(
        devices,
        devices.map(({ engine, available, device }) => `${engine}: ${available ? '' : 'not available. '}${device}`)
      )
    })

  program
    .command('runs')
    .description('list the runs')
    .action((_: object, command: Command) => {
      const session = new Session(command)
      const runs = runSchema.array().parse(listRuns(session.workspace))
      session.summary(runs, runs.length ? runs.map(describeRun) : ['No runs yet. Try `train` or `demo`.'])
    })

  program
    .command('edit <run>')
    .description('rename a run, or write a note on it')
    .option('--name <name>')
    .option('--note <text>')
    .action((run: string, options: object, command: Command) => {
      const session = new Session(command)
      const edit = runEdit.parse({ ...options, run })
      editRun(session.workspace, edit)
      const edited = runSchema.parse(requireRun(session.workspace, edit.name ?? run))
      session.summary(edited, [describeRun(edited)])
    })

  program
    .command('delete <run>')
    .description('delete a run and its files')
    .action(async (run: string, _: object, command: Command) => {
      const session = new Session(command)
      await session.confirm(`Delete the run "${run}"?`)
      deleteRun(session.workspace, run)
      session.summary({ deleted: run }, [`Deleted ${run}.`])
    })
}
