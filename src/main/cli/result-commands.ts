import type { Command } from 'commander'
import { backtestRequest, forecastRequest } from '@contract/results'
import { describeBacktest, describeEvaluation } from '@contract/summaries'
import { evaluateRun } from '../services/evaluations'
import { exportTo } from '../services/exports'
import { forecast } from '../services/forecasts'
import { backtest } from '../services/simulations'
import { forecastTable } from '../services/tables'
import { toNumber } from './options'
import { Session } from './session'

const simulatedNote = ({ simulated }: { simulated: boolean }): string[] =>
  simulated ? ['This market is simulated.'] : []

export function addResultCommands(program: Command): void {
  program
    .command('evaluate <run>')
    .description('score the forecasts of the test period')
    .action((run: string, _: object, command: Command) => {
      const session = new Session(command)
      const evaluation = evaluateRun(session.workspace, run)
      session.summary(evaluation, [...describeEvaluation(evaluation), ...simulatedNote(evaluation)])
    })

  program
    .command('predict <run>')
    .description('print the probability of a rise as CSV, by default for the next trading day')
    .option('--from <date>', 'the first day to forecast')
    .option('--to <date>', 'the last day to forecast')
    .action(async (run: string, options: object, command: Command) => {
      const session = new Session(command)
      const forecasts = await forecast(session.workspace, forecastRequest.parse({ ...options, run }))
      for (const note of forecasts.notes) session.note(note)
      await session.table(forecastTable(forecasts))
    })

  program
    .command('report <run>')
    .description('write one self-contained page of the results')
    .requiredOption('--out <file>', 'the HTML file to write')
    .action(async (run: string, { out }: { out: string }, command: Command) => {
      const session = new Session(command)
      const path = await exportTo(session.workspace, { kind: 'report', run }, out)
      session.summary({ path }, [path])
    })

  program
    .command('backtest <run>')
    .description('simulate holding the top stocks through the test period')
    .option('--paper', "the paper's convention: close to close, at no cost")
    .option('--top <n>', 'how many stocks to hold (default: 3)', toNumber)
    .option('--cost-bps <n>', 'the cost of a trade in basis points (default: 10)', toNumber)
    .action((run: string, options: object, command: Command) => {
      const session = new Session(command)
      const result = backtest(session.workspace, backtestRequest.parse({ ...options, run }))
      session.summary(result, [...describeBacktest(result), ...simulatedNote(result)])
    })
}
