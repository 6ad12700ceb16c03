import { join } from 'node:path'
import type { Command } from 'commander'
import { reportRequest } from '@contract/exports'
import { DEFAULT_FALSE_RATE } from '@contract/graphs'
import { backtestRequest } from '@contract/results'
import { trainRequest } from '@contract/runs'
import { describeBacktest, describeDataset, describeEvaluation, describeGraph, describeRun } from '@contract/summaries'
import { freeName } from '@contract/wording'
import { SAMPLE_DATASET, startSample } from '../features/data/datasets'
import { requireDataset } from '../features/data/market-data'
import { exportTo } from '../features/exports/exports'
import { graphOverview } from '../features/graphs/graphs'
import { backtest } from '../features/results/backtests'
import { evaluateRun } from '../features/results/evaluations'
import { recordShown } from '../features/results/showing'
import { requireRun } from '../features/runs/runs'
import { startTraining } from '../features/runs/starting'
import { listRuns } from '../store/runs'
import { Session } from './session'

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('train on a simulated market, and show its graph, its portfolio and a report')
    .action(async (_: object, command: Command) => {
      const session = new Session(command)
      const { workspace } = session
      await session.wait(startSample(workspace))
      const run = freeName('demo', listRuns(workspace))
      await session.wait(startTraining(workspace, trainRequest.parse({ dataset: SAMPLE_DATASET, run })))

      const evaluation = recordShown(workspace, evaluateRun(workspace, run))
      const graph = graphOverview(workspace, { run, fdr: DEFAULT_FALSE_RATE })
      const portfolio = recordShown(workspace, backtest(workspace, backtestRequest.parse({ run })))
      const report = await exportTo(
        workspace,
        reportRequest.parse({ kind: 'report', run }),
        join(workspace.folder, `${run}.html`)
      )
      const sections = [
        [describeDataset(requireDataset(workspace, SAMPLE_DATASET)), describeRun(requireRun(workspace, run))],
        describeGraph(graph),
        describeEvaluation(evaluation),
        describeBacktest(portfolio),
        ['This market is simulated and was built to be predictable. Real ones are much harder.', `Report: ${report}`]
      ]
      const edges = graph.edges.filter(({ discovered }) => discovered)
      session.summary({ dataset: SAMPLE_DATASET, run, evaluation, edges, portfolio, report }, [
        sections.map((lines) => lines.join('\n')).join('\n\n')
      ])
    })
}
