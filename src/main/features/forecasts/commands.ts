import type { Command } from 'commander'
import { UserError } from '@contract/errors'
import { explainRequest, forecastRequest, journalEntry, whatIfRequest } from '@contract/forecasts'
import { describeExplanation, describeJournal } from '@contract/summaries'
import { percent, points } from '@contract/wording'
import { toNumber } from '../../cli/options'
import { Session } from '../../cli/session'
import { HORIZON_WORDS } from '../../dataset/question'
import { tableOf } from '../../formats/csv'
import { exportTo } from '../exports/exports'
import { forecastTable } from '../exports/tables'
import { tryHeadline } from '../news/scoring'
import { skillOf } from '../results/evaluations'
import { recordShown } from '../results/showing'
import { forecast, liveModel } from './forecasts'
import { journalOf } from './journal'

const SHOWN = 15

interface WhatIfOptions {
  date?: string
  move?: number
  headline?: string
  model?: string
  scores?: number[]
}

async function scoresOf(session: Session, stock: string, { headline, model, scores }: WhatIfOptions) {
  if (headline === undefined) return scores
  const scorer = model
    ? ({ kind: 'local', model, answers: 'words', withTime: false } as const)
    : ({ kind: 'words' } as const)
  const scored = await tryHeadline(session.workspace, { scorer, stock, headline })
  session.note(`${scored.label} scores it ${scored.scores.join(', ')}.`)
  return scored.scores
}

export function addForecastCommands(program: Command): void {
  program
    .command('predict <run>')
    .description(`print the probability of a rise as CSV, by default for ${HORIZON_WORDS}`)
    .option('--from <date>', 'the first day to forecast')
    .option('--to <date>', 'the last day to forecast')
    .option('--spread', 'for one day, add the range over seeds and graphs')
    .action(async (run: string, options: { spread?: boolean }, command: Command) => {
      const session = new Session(command)
      const { workspace } = session
      const forecasts = recordShown(workspace, await forecast(workspace, forecastRequest.parse({ ...options, run })))
      if (options.spread && forecasts.dates.length > 1)
        throw new UserError('one-day', 'The spread is for one day. Give --from and --to the same date.')
      const spread = options.spread
        ? await (await liveModel()).spreadOf(workspace, { run, date: forecasts.dates[0] })
        : undefined
      for (const note of [...forecasts.notes, recordShown(workspace, skillOf(workspace, run))]) session.note(note)
      await session.table(forecastTable(forecasts, spread))
    })

  program
    .command('explain <run> <ticker>')
    .description("break a stock's forecast down by source, lag and headline")
    .option('--date <date>', `the day forecast (default: ${HORIZON_WORDS})`)
    .option('--csv', 'print every reason as CSV')
    .action(async (run: string, ticker: string, options: { csv?: boolean }, command: Command) => {
      const session = new Session(command)
      const explained = await (
        await liveModel()
      ).explanationOf(session.workspace, explainRequest.parse({ ...options, run, ticker }))
      if (options.csv)
        await session.table(
          tableOf([
            {
              source: '',
              lag: null,
              date: explained.date,
              kind: 'base',
              effect: explained.base,
              move: null,
              headline: null
            },
            ...explained.reasons
          ])
        )
      else session.summary(explained, describeExplanation(explained))
    })

  program
    .command('what-if <run> <ticker>')
    .description("show how the forecasts change with a stock's last move or one more headline")
    .option('--date <date>', `the day forecast (default: ${HORIZON_WORDS})`)
    .option('--move <percent>', 'in place of its last return before that day', toNumber)
    .option('--headline <text>', 'scored by the word list, or by --model')
    .option('--model <file>', 'a GGUF file')
    .option('--scores <five>', "a headline's scores, such as 9,-0.8,8,8,5", (text) => text.split(',').map(toNumber))
    .action(async (run: string, ticker: string, options: WhatIfOptions, command: Command) => {
      const session = new Session(command)
      const move = options.move && options.move / 100
      const scores = await scoresOf(session, ticker, options)
      if (move === undefined && !scores) throw new UserError('no-change', 'Give --move, --headline or --scores.')
      const changes = await (
        await liveModel()
      ).whatIfOf(session.workspace, whatIfRequest.parse({ run, date: options.date, ticker, move, scores }))
      const lines = changes
        .slice(0, SHOWN)
        .map(
          ({ ticker, lag, before, after, change }) =>
            `${ticker}, day ${lag} from ${options.date ? `the close before ${options.date}` : 'now'}: ${percent(before)} to ${percent(after)} (${points(change)} points)`
        )
      session.summary(changes, lines.length ? lines : ['No forecast changes.'])
    })

  program
    .command('journal')
    .description('print the forecasts that were made for the next day, and how they turned out, as CSV')
    .requiredOption('--dataset <name>')
    .action(async ({ dataset }: { dataset: string }, command: Command) => {
      const session = new Session(command)
      const entries = journalOf(session.workspace, dataset)
      session.note(describeJournal(entries))
      await session.table(tableOf(entries, Object.keys(journalEntry.shape)))
    })

  program
    .command('onnx <run>')
    .description('write the trained model, with its scaling, as ONNX')
    .requiredOption('--out <file>', 'the file to write')
    .action(async (run: string, { out }: { out: string }, command: Command) => {
      const session = new Session(command)
      const path = await exportTo(session.workspace, { kind: 'onnx', run }, out)
      session.summary({ path }, [path])
    })
}
