import type { Market } from '../../market/market'
import type { Store } from '../../store/database'
import type { StoredRun } from '../../store/runs'
import type { Observations, ScoredItem } from '../../training/examples'
import { marketData, type MarketData } from '../market-data'
import { priorOf } from '../priors'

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

/** The data, scores and prior exactly as the run first saw them. */
export function inputsOf(store: Store, run: StoredRun) {
  const data = marketData(store, { id: run.datasetId, version: run.dataVersion })
  return {
    observations: observationsOf(data, data.marketOf(run.stocks), run.scorerId, run.scoreRevision),
    prior: priorOf(store, run)
  }
}
