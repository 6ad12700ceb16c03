import { isEqual } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { Comparison, Edge, EdgeEvidence, GraphHistory, GraphOverview, GraphRequest } from '@contract/graphs'
import type { DateRange } from '@contract/values'
import { compareEdges, judgeBeliefs } from '../../discovery/comparison'
import { awaitsWeighing, LearnedGraph } from '../../discovery/learned-graph'
import { responseCurve } from '../../discovery/response'
import { verdictOnGraph } from '../../discovery/verdict'
import { rollingWindows } from '../../discovery/windows'
import { rangeOf } from '../../market/days'
import { spansOf } from '../../market/split'
import type { Store } from '../../store/database'
import { trueEdges } from '../../store/datasets'
import { RunFiles } from '../../store/run-files'
import { listStocks } from '../../store/stocks'
import { marketData, publicPart, requireDataset } from '../data/market-data'
import { priorOf } from '../priors/priors'
import { validationPerformance } from '../results/backtests'
import { scorePeriod } from '../results/evaluations'
import { openResults } from '../runs/results'

/** The window lists this many edges besides the discovered ones. An export has them all. */
const LISTED_EDGES = 3000

export function openGraph(store: Store, { run: name, fdr }: GraphRequest) {
  const { run, dataset, results } = openResults(store, name)
  const outline = marketData(store, dataset).outlineOf(run.stocks, run.priceRules)
  const truth = run.simulated ? trueEdges(store, run.datasetId) : undefined
  // Names, sectors and market values play no part in training, so ones imported since then can be shown.
  const latest = new Map(
    listStocks(store, requireDataset(store, run.dataset)).map((stock) => [stock.ticker, publicPart(stock)])
  )
  const stocks = outline.stocks.map((stock) => latest.get(stock.ticker) ?? stock)
  // Weighing is the one thing that changes a run's results, so what was read before it may be out of date.
  const current = awaitsWeighing(results) ? new RunFiles(store, run.id).readResults() : results
  const graph = new LearnedGraph(stocks, run.settings.lags, current, fdr, truth)
  return { run, truth, graph, days: outline.days, spans: spansOf(outline.days, run.split) }
}

export function graphOverview(store: Store, request: GraphRequest): GraphOverview {
  const { run, graph, truth, spans } = openGraph(store, request)
  const edges = graph.best(LISTED_EDGES).map((index) => graph.edgeAt(index))
  const discovered = edges.filter((edge) => edge.discovered)
  return {
    stocks: graph.stocks,
    lags: graph.lags,
    range: run.split.train,
    possibleEdges: graph.score.length,
    discoveredEdges: discovered.length,
    verdict: verdictOnGraph(graph, spans.train.end - spans.train.start),
    awaitsWeighing: graph.awaitsWeighing,
    edges,
    truth: truth ? { edges: truth.length, found: discovered.filter(({ real }) => real).length } : null
  }
}

export function edgeEvidence(store: Store, request: GraphRequest & Edge): EdgeEvidence {
  const { graph, spans } = openGraph(store, request)
  const { market } = openResults(store, request.run)
  const index = graph.indicesOf(request).at(0)
  if (index === undefined)
    throw new UserError(
      'no-such-edge',
      `The run has no edge from ${request.source} to ${request.target} at lag ${request.lag}.`
    )
  const { discovery } = graph
  const { source, target, lag } = graph.ends(index)
  return {
    edge: graph.edgeAt(index),
    overall: discovery
      ? { effect: discovery.effect[index], standardError: discovery.standardError[index], z: discovery.z[index] }
      : null,
    response: responseCurve(market.returns[source], market.returns[target], lag, spans.train)
  }
}

export function graphHistory(store: Store, request: GraphRequest): GraphHistory {
  const { graph, days, spans } = openGraph(store, request)
  return {
    windows: rollingWindows(spans).map(({ start, end }) => rangeOf(days.slice(start, end)) as DateRange),
    edges: graph.everDiscovered.flatMap((index) => {
      const { source, target, lag } = graph.edgeAt(index)
      const overTime = graph.overTime(index)
      return overTime ? [{ source, target, lag, ...overTime }] : []
    })
  }
}

type OpenGraph = ReturnType<typeof openGraph>

/** What two runs have to share for their figures to be set against each other. */
const GROUNDS: Record<string, (opened: OpenGraph) => unknown> = {
  data: ({ run }) => [run.datasetId, run.dataVersion],
  'rules for prices': ({ run }) => run.priceRules,
  stocks: ({ graph }) => graph.stocks.map(({ ticker }) => ticker),
  days: ({ run }) => run.split.valid
}

function caveatOn(before: OpenGraph, after: OpenGraph): string | null {
  const different = Object.keys(GROUNDS).filter((ground) => !isEqual(GROUNDS[ground](before), GROUNDS[ground](after)))
  const caveats = [before, after]
    .filter(({ graph }) => graph.awaitsWeighing)
    .map(({ run }) => `The edges of "${run.name}" have to be weighed again before any counts as discovered.`)
  if (different.length)
    caveats.unshift(
      `The two runs were scored on different ${different.join(' and ')}, so their figures are not like for like.`
    )
  return caveats.join(' ') || null
}

export function compareRuns(store: Store, { run, other, fdr }: GraphRequest & { other: string }): Comparison {
  const [before, after] = [other, run].map((name) => {
    const opened = openGraph(store, { run: name, fdr })
    const portfolio = validationPerformance(store, name)
    const scores = scorePeriod(openResults(store, name), 'valid')
    return {
      ...opened,
      side: {
        run: name,
        discoveredEdges: opened.graph.discovered.length,
        scores,
        portfolio
      }
    }
  })
  return {
    before: before.side,
    after: after.side,
    caveat: caveatOn(before, after),
    edges: compareEdges(before.graph, after.graph),
    beliefs: judgeBeliefs(priorOf(store, after.run), after.graph)
  }
}
