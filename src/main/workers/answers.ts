import type { CallName, Handlers, Output } from '@contract/calls'
import type { Failure } from '@contract/errors'
import { influenceOf } from '../discovery/influence'
import { coverageOf, listCoverage, priceHistory } from '../features/data/datasets'
import { checkHealth } from '../features/data/health'
import { requireDataset } from '../features/data/market-data'
import { splitOf } from '../features/data/split'
import { experimentResults } from '../features/experiments/experiments'
import { forecast, liveModel } from '../features/forecasts/forecasts'
import { journalOf } from '../features/forecasts/journal'
import { compareRuns, edgeEvidence, graphHistory, graphOverview, openGraph } from '../features/graphs/graphs'
import { listNews, scoreDistributions, sentimentSeries } from '../features/news/news'
import { scorersOf } from '../features/news/scorers'
import { backtest, positionsOf } from '../features/results/backtests'
import { breakdownOf, describeLooks, evaluateRun, scorePeriod, skillOf } from '../features/results/evaluations'
import type { Showing } from '../features/results/showing'
import { openResults } from '../features/runs/results'
import type { Store } from '../store/database'

/** The window's questions that read prices, news or results. A worker answers them, so that none holds up its input. */
export function createQueries(store: Store) {
  return {
    'datasets.stocks': ({ dataset }) => listCoverage(store, dataset),
    'datasets.prices': ({ dataset, ticker }) => priceHistory(store, dataset, ticker),
    'datasets.split': ({ dataset }) => splitOf(store, requireDataset(store, dataset)),
    'datasets.health': ({ dataset }) => checkHealth(store, dataset),
    'datasets.coverage': ({ dataset }) => coverageOf(store, dataset),

    'news.list': (query) => listNews(store, query).toArray(),
    'news.distributions': (query) => scoreDistributions(store, query),
    'news.sentiment': (query) => sentimentSeries(store, query),
    'scoring.scorers': ({ dataset }) => scorersOf(store, dataset),

    'runs.validate': ({ run }) => scorePeriod(openResults(store, run), 'valid'),
    'runs.looks': ({ run }) => describeLooks(store, run),
    'runs.positions': (request) => positionsOf(store, request),

    'forecasts.spread': async (request) => (await liveModel()).spreadOf(store, request),
    'forecasts.explain': async (request) => (await liveModel()).explanationOf(store, request),
    'forecasts.whatIf': async (request) => (await liveModel()).whatIfOf(store, request),
    'forecasts.journal': ({ dataset }) => journalOf(store, dataset),

    'graphs.overview': (request) => graphOverview(store, request),
    'graphs.matrix': (request) => openGraph(store, request).graph.matrix(request.lag),
    'graphs.evidence': (request) => edgeEvidence(store, request),
    'graphs.history': (request) => graphHistory(store, request),
    'graphs.influence': (request) => influenceOf(openGraph(store, request).graph),
    'graphs.compare': (request) => compareRuns(store, request)
  } satisfies Partial<Handlers>
}

type ShowingHandlers = {
  [Name in CallName]?: (...input: Parameters<Handlers[Name]>) => Showing<Output<Name>> | Promise<Showing<Output<Name>>>
}

/** The questions whose answers leave a trace. The main process records it, as it passes the answer on. */
export function createShowings(store: Store) {
  return {
    'runs.evaluate': ({ run }) => evaluateRun(store, run),
    'runs.breakdown': ({ run }) => breakdownOf(store, run),
    'runs.skill': ({ run }) => skillOf(store, run),
    'runs.backtest': (request) => backtest(store, request),
    'forecasts.list': (request) => forecast(store, request),
    'experiments.results': ({ name }) => experimentResults(store, name)
  } satisfies ShowingHandlers
}

export type QueryName = keyof ReturnType<typeof createQueries> | keyof ReturnType<typeof createShowings>
export type Answer = Showing<unknown> | { failure: Failure }

export interface Query {
  id: number
  name: QueryName
  input: unknown
}
