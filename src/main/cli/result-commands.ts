import type { Command } from 'commander'
import {
  backtestRequest,
  forecastRequest,
  type Backtest,
  type Evaluation,
  type Performance,
  type Scores
} from '@contract/results'
import { between, counted, fixed, percent, period } from '@contract/wording'
import { evaluateRun } from '../services/evaluations'
import { forecast } from '../services/forecasts'
import { backtest } from '../services/simulations'
import { forecastTable } from '../services/tables'
import { toNumber } from './run-commands'
import { Session } from './session'

const simulatedNote = ({ simulated }: { simulated: boolean }): string[] =>
  simulated ? ['This market is simulated.'] : []

function describeScores(title: string, scores: Scores): string[] {
  return [
    `${title}, ${period(scores.range)}: ${counted(scores.count, 'move')} on ${counted(scores.days, 'day')}`,
    `  Accuracy ${percent(scores.accuracy)} (95%: ${between(scores.accuracyInterval, percent)}); always "rise" gets ${percent(scores.riseShare)}`,
    `  MCC ${fixed(scores.mcc)} (95%: ${between(scores.mccInterval)})`
  ]
}

export function describeEvaluation({ band, test, testWithoutBand, verdict }: Evaluation): string[] {
  return [
    ...describeScores(band ? 'Test, without moves from −0.5% to +0.55%' : 'Test', test),
    ...(testWithoutBand ? describeScores('Test, every move', testWithoutBand) : []),
    verdict
  ]
}

export function describeBacktest(result: Backtest): string[] {
  const line = (title: string, { apv, sharpe, sharpeInterval }: Performance) =>
    `  ${title}: value ${fixed(apv)}, daily Sharpe ratio ${fixed(sharpe)} (95%: ${between(sharpeInterval)})`
  const { method, dates, market } = result
  return [
    `${method} ${dates[0]} to ${dates.at(-1)}:`,
    line('Portfolio', result),
    line('Every stock, at no cost', market)
  ]
}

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
