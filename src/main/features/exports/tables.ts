import { SCORE_NAMES } from '@contract/datasets'
import type { Forecasts, Spread } from '@contract/forecasts'
import type { LearnedEdge } from '@contract/graphs'
import type { Statement } from '@contract/priors'
import type { Backtest } from '@contract/results'
import type { NewsQuery } from '@contract/scoring'
import type { LearnedGraph } from '../../discovery/learned-graph'
import { float32, type CsvTable } from '../../formats/csv'
import { PRICE_FIELDS, toBars } from '../../market/bars'
import { toIsoDate } from '../../market/days'
import { rankingOf } from '../../portfolio/ranking'
import type { Store } from '../../store/database'
import { marketData, requireDataset } from '../data/market-data'
import { listNews } from '../news/news'

/** The tables that users export. Their scripts rely on these columns: add to them, and change none. */

export function priceTable(store: Store, dataset: string): CsvTable {
  const { stocks, series } = marketData(store, requireDataset(store, dataset))
  return {
    header: ['date', 'ticker', 'open', 'high', 'low', 'close', 'adj_close', 'volume'],
    rows: stocks
      .values()
      .flatMap(({ ticker }, stock) =>
        toBars(series[stock]).map((bar) => [toIsoDate(bar.day), ticker, ...PRICE_FIELDS.map((field) => bar[field])])
      )
  }
}

export function newsTable(store: Store, query: NewsQuery, withScores: boolean): CsvTable {
  const scoreNames = withScores ? SCORE_NAMES : []
  return {
    header: ['published_utc', 'ticker', 'headline', 'session', ...scoreNames],
    rows: listNews(store, query).map(({ published, ticker, headline, session, scores }) => [
      published,
      ticker,
      headline,
      session,
      ...scoreNames.map((_, index) => scores?.[index] ?? null)
    ])
  }
}

export function forecastTable({ dates, tickers, probability }: Forecasts, spread?: Spread): CsvTable {
  const ranges = spread ? [spread.low, spread.high] : []
  function ranked(date: string, day: number) {
    const own = probability.subarray(day * tickers.length, (day + 1) * tickers.length)
    return Array.from(rankingOf(own).stocks, (stock) => [
      date,
      tickers[stock],
      ...[own, ...ranges].map((each) => float32(each[stock]))
    ])
  }
  return {
    header: ['date', 'ticker', 'probability', ...(spread ? ['low', 'high'] : [])],
    rows: dates.values().flatMap(ranked)
  }
}

export function valueTable({ dates, values, drawdowns, market, random }: Backtest): CsvTable {
  return {
    header: ['date', 'value', 'drawdown', 'market', 'random_low', 'random_high'],
    rows: dates.map((date, day) => [
      date,
      ...[values, drawdowns, market.values, random.low, random.high].map((each) => each[day])
    ])
  }
}

/** Every possible edge, best first. */
export function graphTable(graph: LearnedGraph): CsvTable {
  const figure = (value: number | null) => (value === null ? null : float32(value))
  const rowOf = (edge: LearnedEdge) => [
    ...[edge.source, edge.target, edge.lag],
    ...[edge.probability, edge.strength, edge.score].map(figure),
    edge.discovered,
    ...[edge.stability, edge.falseRate, edge.modelProbability].map(figure),
    edge.trend,
    edge.channel,
    edge.required
  ]
  return {
    header: [
      'source',
      'target',
      'lag',
      'probability',
      'strength',
      'score',
      'discovered',
      'stability',
      'false_rate',
      'model_probability',
      'trend',
      'channel',
      'required'
    ],
    rows: graph
      .best(graph.score.length)
      .values()
      .map((index) => rowOf(graph.edgeAt(index)))
  }
}

export function priorTable(statements: Statement[]): CsvTable {
  const header = ['source', 'target', 'lag', 'belief', 'confidence', 'from', 'note'] as const
  return { header, rows: statements.map((statement) => header.map((column) => statement[column])) }
}
