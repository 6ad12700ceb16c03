import { Argument, type Command } from 'commander'
import { importOptions, importRequest } from '@contract/datasets'
import { describeDataset } from '@contract/summaries'
import { EXCHANGES } from '../market/sessions'
import { startImport } from '../services/datasets'
import { requireDataset } from '../services/market-data'
import { newsTable, priceTable } from '../services/tables'
import { listDatasets } from '../store/datasets'
import { choice, toNumber, withSpellingOptions } from './options'
import { Session } from './session'

export function addDataCommands(program: Command): void {
  const { benchmark, duplicates, highBelowLow } = importOptions.shape
  withSpellingOptions(program.command('import'))
    .description('add files or folders of prices and news to a data set')
    .argument('<paths...>')
    .requiredOption('--dataset <name>', 'the data set to create or add to')
    .addOption(
      choice('--benchmark <name>', "use the paper's dates and scoring for this data set", benchmark.unwrap().options)
    )
    .option('--timezone <zone>', 'the zone of news times that carry none, such as America/New_York')
    .addOption(choice('--exchange <name>', 'where stocks trade whose ticker does not say', Object.keys(EXCHANGES)))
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
    .option('--scorer <id>', 'whose scores, by its id in `scorers`', toNumber)
    .action(async (what: string, query: { dataset: string; scorer?: number }, command: Command) => {
      const session = new Session(command)
      const { workspace } = session
      await session.table(
        what === 'prices' ? priceTable(workspace, query.dataset) : newsTable(workspace, query, what === 'scores')
      )
    })
}
