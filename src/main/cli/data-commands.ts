import { Argument, Option, type Command } from 'commander'
import { importOptions, importRequest, type Dataset } from '@contract/datasets'
import { counted, grouped, period } from '@contract/wording'
import { EXCHANGES } from '../market/sessions'
import { startImport } from '../services/datasets'
import { requireDataset } from '../services/market-data'
import { newsTable, priceTable } from '../services/tables'
import { listDatasets } from '../store/datasets'
import { Session } from './session'

export function describeDataset({ name, simulated, version, stocks, days, range, news, scoredNews }: Dataset): string {
  const headlines = `${counted(news, 'headline')}, ${grouped(scoredNews)} scored`
  return `${name}${simulated ? ' (simulated)' : ''}, version ${version}: ${counted(stocks, 'stock')}, ${counted(days, 'day')} (${period(range)}), ${headlines}`
}

const choice = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices)

export function addDataCommands(program: Command): void {
  const { benchmark, dateOrder, decimal, duplicates, highBelowLow } = importOptions.shape
  program
    .command('import')
    .description('add files or folders of prices and news to a data set')
    .argument('<paths...>')
    .requiredOption('--dataset <name>', 'the data set to create or add to')
    .addOption(
      choice('--benchmark <name>', "use the paper's dates and scoring for this data set", benchmark.unwrap().options)
    )
    .option('--timezone <zone>', 'the zone of news times that carry none, such as America/New_York')
    .addOption(choice('--exchange <name>', 'where stocks trade whose ticker does not say', Object.keys(EXCHANGES)))
    .option('--encoding <name>', 'the text encoding, if it is not UTF-8')
    .addOption(choice('--date-order <order>', 'how to read 02/04/2024', dateOrder.unwrap().options))
    .addOption(choice('--decimal <mark>', 'how to read 1,234', decimal.unwrap().options))
    .addOption(
      choice('--duplicates <which>', 'which of two differing rows for one day to keep', duplicates.unwrap().options)
    )
    .addOption(choice('--high-below-low <action>', 'what to do with such a row', highBelowLow.unwrap().options))
    .action(async (paths: string[], options: object, command: Command) => {
      const request = importRequest.parse({ ...options, paths })
      const session = new Session(command)
      const { notes } = await session.wait(startImport(session.workspace, request))
      for (const note of notes) session.note(note)
      const dataset = requireDataset(session.workspace, request.dataset)
      session.summary({ ...dataset, notes }, [describeDataset(dataset)])
    })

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
    .action(async (what: string, { dataset }: { dataset: string }, command: Command) => {
      const session = new Session(command)
      const { workspace } = session
      await session.table(
        what === 'prices' ? priceTable(workspace, dataset) : newsTable(workspace, dataset, what === 'scores')
      )
    })
}
