import { Option, type Command } from 'commander'
import { graphRequest } from '@contract/graphs'
import { describeComparison } from '@contract/summaries'
import { counted, describeEdge, fixed, period } from '@contract/wording'
import { toNumber } from '../../cli/options'
import { Session } from '../../cli/session'
import { influenceOf } from '../../discovery/influence'
import { verdictOnGraph } from '../../discovery/verdict'
import { toGraphml } from '../../formats/graphml'
import { graphTable } from '../exports/tables'
import { startWeighing } from '../runs/starting'
import { compareRuns, graphHistory, graphOverview, openGraph } from './graphs'

const SHOWN = 20

export function addGraphCommands(program: Command): void {
  const graphCommand = (usage: string, description: string) =>
    program
      .command(usage)
      .description(description)
      .option('--fdr <share>', 'the share of discovered edges that may be false (default: 0.1)', toNumber)

  graphCommand('graph <run>', 'print every possible edge as CSV, best first, or the discovered ones as GraphML')
    .addOption(new Option('--format <name>').choices(['csv', 'graphml']))
    .action(async (run: string, options: { format?: string }, command: Command) => {
      const session = new Session(command)
      const { graph, spans, truth } = openGraph(session.workspace, graphRequest.parse({ ...options, run }))
      session.note(
        verdictOnGraph(graph, spans.train.end - spans.train.start) + (truth ? ' This market is simulated.' : '')
      )
      if (options.format === 'graphml') process.stdout.write(toGraphml(graph))
      else await session.table(graphTable(graph))
    })

  program
    .command('weigh <run>')
    .description('weigh the edges of a run from an earlier version again; its forecasts stay as they are')
    .action(async (run: string, _: object, command: Command) => {
      const session = new Session(command)
      await session.wait(startWeighing(session.workspace, run))
      const { verdict, discoveredEdges } = graphOverview(session.workspace, graphRequest.parse({ run }))
      session.summary({ run, discoveredEdges, verdict }, [verdict])
    })

  graphCommand('leaders <run>', 'rank stocks by outgoing strength, and correlate that with market value').action(
    (run: string, options: object, command: Command) => {
      const session = new Session(command)
      const influence = influenceOf(openGraph(session.workspace, graphRequest.parse({ ...options, run })).graph)
      const { stocks, spearman } = influence
      session.summary(influence, [
        ...stocks
          .slice(0, SHOWN)
          .map(({ ticker, outgoing, followers }) => `${ticker}: ${fixed(outgoing)}, ${counted(followers, 'follower')}`),
        spearman
          ? `Spearman correlation with market value: ${fixed(spearman.correlation)} (p = ${fixed(spearman.pValue)}, ${spearman.stocks} stocks)`
          : 'Import a table of ticker and market value to correlate the two.'
      ])
    }
  )

  graphCommand('windows <run>', 'show the edges that appeared, held and faded over rolling windows').action(
    (run: string, options: object, command: Command) => {
      const session = new Session(command)
      const history = graphHistory(session.workspace, graphRequest.parse({ ...options, run }))
      session.summary(history, [
        `Effect in each window: ${history.windows.map(period).join('; ')}`,
        ...history.edges.map(
          (edge) =>
            `${edge.trend}: ${describeEdge(edge)}: ${edge.estimates.map(({ effect }) => fixed(effect, 2)).join(' ')}`
        ),
        ...(history.edges.length ? [] : ['No edge is discovered in any window.'])
      ])
    }
  )

  graphCommand('compare <before> <after>', "compare two runs' edges, and their results on validation days").action(
    (other: string, run: string, options: object, command: Command) => {
      const session = new Session(command)
      const comparison = compareRuns(session.workspace, { ...graphRequest.parse({ ...options, run }), other })
      session.summary(comparison, describeComparison(comparison))
    }
  )
}
