import type { Command } from 'commander'
import { reportRequest } from '@contract/exports'
import { DEFAULT_FALSE_RATE } from '@contract/graphs'
import { backtestRequest, breakdown, position, strategyKind, type Breakdown } from '@contract/results'
import { describeBacktest, describeEvaluation } from '@contract/summaries'
import { choice, toNumber } from '../../cli/options'
import { Session } from '../../cli/session'
import { tableOf } from '../../formats/csv'
import { exportTo } from '../exports/exports'
import { valueTable } from '../exports/tables'
import { backtest, positionsOf } from './backtests'
import { breakdownOf, describeLooks, evaluateRun } from './evaluations'
import { recordShown } from './showing'

const simulatedNote = ({ simulated }: { simulated: boolean }): string[] =>
  simulated ? ['This market is simulated.'] : []

const withPortfolioRules = (command: Command): Command =>
  command
    .addOption(choice('--strategy <name>', '(default: top)', strategyKind.options))
    .option('--top <n>', 'how many stocks to hold (default: 3)', toNumber)
    .option('--swaps <n>', 'how many low-turnover may replace in a day (default: 1)', toNumber)
    .option('--cost-bps <n>', 'the cost of a trade in basis points (default: 10)', toNumber)
    .option('--slippage-bps <n>', 'how much worse than the quoted price a trade is made (default: 0)', toNumber)
    .option('--index <ticker>', 'compare with this in place of every stock')

export function addResultCommands(program: Command): void {
  program
    .command('evaluate <run>')
    .description('score the forecasts of the test period')
    .addOption(choice('--table <name>', 'print this breakdown as CSV', Object.keys(breakdown.shape)))
    .action(async (run: string, { table }: { table?: keyof Breakdown }, command: Command) => {
      const session = new Session(command)
      if (table)
        return session.table(tableOf(recordShown(session.workspace, breakdownOf(session.workspace, run))[table]))
      const evaluation = recordShown(session.workspace, evaluateRun(session.workspace, run))
      session.summary(evaluation, [...describeEvaluation(evaluation), ...simulatedNote(evaluation)])
      session.note(describeLooks(session.workspace, run))
    })

  withPortfolioRules(program.command('backtest <run>'))
    .description('simulate a portfolio through the test period')
    .option('--paper', "the paper's convention: close to close, at no cost")
    .addOption(choice('--table <name>', 'print this as CSV', ['days', 'months', 'positions']))
    .action(async (run: string, options: { table?: string }, command: Command) => {
      const session = new Session(command)
      const request = backtestRequest.parse({ ...options, run })
      if (options.table === 'positions')
        return session.table(tableOf(positionsOf(session.workspace, request), Object.keys(position.shape)))
      const result = recordShown(session.workspace, backtest(session.workspace, request))
      if (options.table) return session.table(options.table === 'days' ? valueTable(result) : tableOf(result.months))
      session.summary(result, [...describeBacktest(result), ...simulatedNote(result)])
      session.note(describeLooks(session.workspace, run))
    })

  withPortfolioRules(program.command('report <run>'))
    .description('write one self-contained page of the results')
    .option('--fdr <share>', `the graph's false discovery rate (default: ${DEFAULT_FALSE_RATE})`, toNumber)
    .requiredOption('--out <file>', 'the HTML file to write')
    .action(async (run: string, options: { out: string }, command: Command) => {
      const session = new Session(command)
      const path = await exportTo(
        session.workspace,
        reportRequest.parse({ ...options, kind: 'report', run }),
        options.out
      )
      session.summary({ path }, [path])
    })
}
