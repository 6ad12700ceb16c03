import { Argument, type Command } from 'commander'
import { benchmark, seriesKind, undoRequest } from '@contract/datasets'
import { describeFinding, FINDINGS, repairRequest, repairs } from '@contract/health'
import { downloadRequest, importOptions, importRequest, type Destination, type ImportRequest } from '@contract/imports'
import type { Job } from '@contract/jobs'
import { describeDataset } from '@contract/summaries'
import { counted, period } from '@contract/wording'
import { choice, flagOf, pairs, toNumber, withSpellingOptions } from '../../cli/options'
import { Session } from '../../cli/session'
import { runInWorker } from '../../jobs/worker-process'
import { EXCHANGES } from '../../market/exchanges'
import { listDatasets } from '../../store/datasets'
import { newsTable, priceTable } from '../exports/tables'
import { startBenchmark, startImport, startUndo } from './datasets'
import { checkHealth, startRepair } from './health'
import { requireDataset } from './market-data'
import { historyOf } from './versions'

function withRepairOptions(command: Command): Command {
  const { splits, badPrices, highBelowLow, stale } = repairs.shape
  return command
    .addOption(
      choice('--splits <action>', 'adjust the earlier prices, or keep the move as real', splits.unwrap().options)
    )
    .addOption(
      choice('--bad-prices <action>', 'remove prices that cannot be right, or keep them', badPrices.unwrap().options)
    )
    .addOption(choice('--high-below-low <action>', 'what to do with such a row', highBelowLow.unwrap().options))
    .addOption(choice('--stale <action>', 'what to do with days that only repeat a price', stale.unwrap().options))
    .option('--map <name=ticker>', 'the ticker for a name that files use; may be repeated', pairs)
}

/** The option that repairs the kind of finding that a line is about. */
function withRemedy(line: string, command: Command): string {
  const [kind] = Object.entries(FINDINGS).find(([, { title }]) => line.startsWith(`${title}:`)) ?? []
  const flag = kind && flagOf(command.parent as Command, kind === 'orphanNews' ? 'map' : kind)
  return flag ? `${line} Use ${flag} with \`import\` or \`health\`.` : line
}

async function printWhenImported(command: Command, start: (session: Session) => Job): Promise<void> {
  const session = new Session(command)
  const { notes, subject } = await session.wait(start(session))
  for (const note of notes) session.note(withRemedy(note, command))
  const dataset = requireDataset(session.workspace, subject)
  session.summary({ ...dataset, notes }, [describeDataset(dataset)])
}

function describeDestination(destination: Destination): string {
  const { ticker, kind, isNew, exchange, movedFrom, range, added, restated, headlines } = destination
  const place = `${isNew ? 'new' : 'existing'}${kind === 'stock' ? '' : ` ${kind}`}, ${exchange}${movedFrom ? `, moved from ${movedFrom}` : ''}`
  const counts = `${counted(added, 'day')} added, ${restated} restated, ${counted(headlines, 'headline')}`
  return `${ticker} (${place}): ${counts}${range ? `; ${period(range)}` : ''}`
}

async function printRehearsal(command: Command, input: ImportRequest): Promise<void> {
  const session = new Session(command)
  const { destinations, notes } = await runInWorker({ task: 'rehearsal', input, workspace: session.workspace.folder })
  for (const note of notes) session.note(note)
  session.summary(destinations, destinations.map(describeDestination))
}

function addHistoryCommands(program: Command): void {
  program
    .command('history')
    .description("list a data set's imports and repairs, the last first")
    .requiredOption('--dataset <name>')
    .action(({ dataset }: { dataset: string }, command: Command) => {
      const session = new Session(command)
      const history = historyOf(session.workspace, dataset)
      const lines = history.map(
        ({ version, createdAt, change, undoneIn }) =>
          `${version}  ${createdAt.slice(0, 10)}  ${change}${undoneIn ? ' (undone)' : ''}`
      )
      session.summary(history, lines)
    })

  program
    .command('undo')
    .description("take back a data set's last import or repair; again for the one before")
    .requiredOption('--dataset <name>')
    .action((options: object, command: Command) =>
      printWhenImported(command, ({ workspace }) => startUndo(workspace, undoRequest.parse(options)))
    )
}

export function addDataCommands(program: Command): void {
  const { duplicates, conflicts, clock, assign, reusedTickers } = importOptions.shape
  withRepairOptions(withSpellingOptions(program.command('import')))
    .description('add files, folders or zips of prices and news to a data set')
    .argument('[paths...]')
    .requiredOption('--dataset <name>', 'the data set to create or add to')
    .addOption(choice('--benchmark <name>', "use the paper's dates and scoring for this data set", benchmark.options))
    .option('--timezone <zone>', 'the zone of news times that carry none, such as America/New_York')
    .addOption(choice('--exchange <name>', 'where stocks trade whose ticker does not say', Object.keys(EXCHANGES)))
    .option(
      '--columns <heading=field>',
      'what a column holds, such as Kurs=close or Price=ignore; may be repeated',
      pairs
    )
    .addOption(
      choice('--duplicates <which>', 'which of two differing rows for one day to keep', duplicates.unwrap().options)
    )
    .addOption(
      choice('--clock <action>', 'for a vendor whose news times are known to be early', clock.unwrap().options)
    )
    .addOption(choice('--assign <by>', 'how news with no ticker column finds its stock', assign.unwrap().options))
    .addOption(
      choice(
        '--conflicts <action>',
        "for prices that look like another stock's than the stored one",
        conflicts.unwrap().options
      )
    )
    .addOption(
      choice('--reused-tickers <action>', 'for prices with a long gap and a jump', reusedTickers.unwrap().options)
    )
    .option(
      '--kind <ticker=kind>',
      `what a new or stored series is: ${seriesKind.options.join(', ')}; may be repeated`,
      pairs
    )
    .option('--dry-run', 'say where the rows would go, and store nothing')
    .action((paths: string[], options: { dryRun?: boolean; kind?: object }, command: Command) => {
      const request = importRequest.parse({ ...options, paths, kinds: options.kind })
      if (options.dryRun) return printRehearsal(command, request)
      return printWhenImported(command, ({ workspace }) => startImport(workspace, request))
    })

  program
    .command('download')
    .description("download one of the paper's data sets from GitHub and import it")
    .addArgument(new Argument('<benchmark>').choices(downloadRequest.shape.benchmark.options))
    .option('--dataset <name>', "the data set's name (default: the benchmark's)")
    .action((benchmark: string, options: object, command: Command) => {
      const request = downloadRequest.parse({ dataset: benchmark, ...options, benchmark })
      return printWhenImported(command, ({ workspace }) => startBenchmark(workspace, request))
    })

  withRepairOptions(program.command('health'))
    .description('list what looks wrong in a data set, after making any repairs asked for')
    .requiredOption('--dataset <name>')
    .option('--ticker <ticker>', 'repair this stock only', (text) => text.toUpperCase())
    .option('--date <date>', 'repair the findings of this day only')
    .action(async (options: object, command: Command) => {
      const session = new Session(command)
      const request = repairRequest.parse(options)
      if (request.splits ?? request.badPrices ?? request.highBelowLow ?? request.stale ?? request.map) {
        const { notes } = await session.wait(startRepair(session.workspace, request))
        for (const note of notes) session.note(note)
      }
      const findings = checkHealth(session.workspace, request.dataset)
      const lines = [...Map.groupBy(findings, ({ kind }) => kind)].flatMap(([kind, some]) => [
        withRemedy(`${FINDINGS[kind].title}: ${some.length}. ${FINDINGS[kind].meanwhile}`, command),
        ...some.map((finding) => `  ${describeFinding(finding)}`)
      ])
      session.summary(findings, lines.length ? lines : ['Nothing looks wrong.'])
    })

  addHistoryCommands(program)

  program
    .command('datasets')
    .description('list the data sets')
    .action((_: object, command: Command) => {
      const session = new Session(command)
      const datasets = listDatasets(session.workspace)
      session.summary(
        datasets,
        datasets.length ? datasets.map(describeDataset) : ['No data sets yet. Try `import` or `demo`.']
      )
    })

  program
    .command('export')
    .description("print a data set's prices, news or scores as CSV")
    .addArgument(new Argument('<what>').choices(['prices', 'news', 'scores']))
    .requiredOption('--dataset <name>')
    .option('--scorer <id>', 'whose scores, by its id in `scorers`', toNumber)
    .action(async (what: string, query: { dataset: string; scorer?: number }, command: Command) => {
      const session = new Session(command)
      const { workspace } = session
      await session.table(
        what === 'prices' ? priceTable(workspace, query.dataset) : newsTable(workspace, query, what === 'scores')
      )
    })
}
