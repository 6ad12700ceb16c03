import type { Statement } from '@contract/priors'
import type { Market } from '../../market/market'
import type { Store } from '../../store/database'
import { readStatements } from '../../store/priors'
import type { StoredRun } from '../../store/runs'
import type { Observations, ScoredItem } from '../../training/examples'
import { marketData, type MarketData } from '../market-data'

export function observationsOf(
  data: MarketData,
  market: Market,
  scorerId: number | null,
  revision: number
): Observations {
  const indexOf = new Map(market.stocks.map(({ ticker }, index) => [ticker, index]))
  const news: ScoredItem[] = []
  for (const { ticker, session, features } of scorerId === null
    ? []
    : data.news({ scorerId, revision }, { scored: true })) {
    const stock = indexOf.get(ticker)
    if (stock !== undefined && features) news.push({ stock, session, features })
  }
  return { market, news }
}

export const priorOf = (store: Store, { priorVersionId }: StoredRun): Statement[] =>
  priorVersionId === null ? [] : readStatements(store, priorVersionId)

/** The data, scores and prior exactly as the run first saw them. */
export function inputsOf(store: Store, run: StoredRun) {
  const data = marketData(store, { id: run.datasetId, version: run.dataVersion })
  return {
    observations: observationsOf(data, data.market, run.scorerId, run.scoreRevision),
    prior: priorOf(store, run)
  }
}
