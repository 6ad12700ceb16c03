import type { ScoredItem } from '../../dataset/examples'
import type { Market } from '../../market/market'
import type { Store } from '../../store/database'
import type { NewsFilter } from '../../store/news'
import type { StoredRun } from '../../store/runs'
import { marketData, type MarketData } from '../data/market-data'
import { priorOf } from '../priors/priors'

export function observationsOf(
  data: MarketData,
  market: Market,
  scorerId: number | null,
  revision: number,
  within: NewsFilter = {}
) {
  const indexOf = new Map(market.stocks.map(({ ticker }, index) => [ticker, index]))
  const news: (ScoredItem & { headline: string })[] = []
  const items = scorerId === null ? [] : data.news({ scorerId, revision }, { ...within, scored: true }, market.rules)
  for (const { ticker, session, features, headline } of items) {
    const stock = indexOf.get(ticker)
    // Training has no use for a million headlines' text.
    if (stock !== undefined && features) news.push({ stock, session, features, headline: within.since ? headline : '' })
  }
  return { market, news }
}

/** The data, scores and prior exactly as the run first saw them. */
export function inputsOf(store: Store, run: StoredRun) {
  const data = marketData(store, { id: run.datasetId, version: run.dataVersion })
  return {
    observations: observationsOf(
      data,
      data.marketOf(run.stocks, { rules: run.priceRules }),
      run.scorerId,
      run.scoreRevision
    ),
    prior: priorOf(store, run)
  }
}
