import { isEqual, omit, sum, union, uniqBy } from 'es-toolkit'
import type { Benchmark } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { ScorerFacts } from '@contract/scoring'
import { counted, grouped } from '@contract/wording'
import type { Notes } from '../importing/notes'
import { lengthOf, toSeries } from '../market/bars'
import { rangeOf } from '../market/days'
import type { Delivery } from '../market/delivery'
import { tradingDays } from '../market/market'
import { changedBars } from '../market/restatement'
import { DEFAULT_EXCHANGE, exchangeOfTicker } from '../market/sessions'
import type { Store } from '../store/database'
import { findDataset, insertDataset, insertVersion, type DataVersion, type Totals } from '../store/datasets'
import { countNews, newsWriter } from '../store/news'
import { saveFeatures, saveScorer } from '../store/scores'
import { insertPriceLayer, listStocks, readSeries, saveStock, type StoredStock } from '../store/stocks'
import { MarketData } from './market-data'

interface Terms {
  dataset: string
  simulated: boolean
  /** What gave the scores that the headlines bring. */
  scorer: ScorerFacts
  benchmark?: Benchmark
  /** The user's word on stocks whose ticker names no exchange; it also corrects an earlier import's. */
  exchange?: string
  usualExchange?: string
}

function saveStocks(store: Store, version: DataVersion, delivery: Delivery, terms: Terms, notes: Notes) {
  const stocks = new Map(listStocks(store, version).map((stock) => [stock.ticker, stock]))
  const withNews = new Set(delivery.news.map(({ ticker }) => ticker))
  let changed = 0
  for (const ticker of union([...delivery.prices.keys(), ...delivery.facts.keys()], [...withNews])) {
    const known = stocks.get(ticker)
    const exchange = exchangeOfTicker(ticker) ?? terms.exchange ?? known?.exchange ?? terms.usualExchange
    if (!exchange) notes.add('Stocks taken to close with New York, since no exchange was named', ticker)
    const before = known && omit(known, ['id'])
    const stock = {
      ticker,
      company: null,
      sector: null,
      marketValue: null,
      ...before,
      ...delivery.facts.get(ticker),
      exchange: exchange ?? DEFAULT_EXCHANGE
    }
    if (isEqual(before, stock)) continue
    stocks.set(ticker, saveStock(store, version, stock))
    changed++
  }
  return { changed, idOf: (ticker: string) => (stocks.get(ticker) as StoredStock).id }
}

function totalsOf(store: Store, version: DataVersion, notes: Notes): Totals {
  const { stocks, series } = new MarketData(store, version)
  const news = countNews(store, version)
  stocks.forEach(({ id, ticker }, index) => {
    if (news.has(id) && !lengthOf(series[index]))
      notes.add('Tickers with news and no prices, which training leaves out', ticker)
  })
  const days = tradingDays(series)
  return {
    stocks: series.filter(lengthOf).length,
    days: days.length,
    range: rangeOf(days),
    prices: sum(series.map(lengthOf)),
    news: sum([...news.values()])
  }
}

/** Stores what is new in a delivery as the data set's next version, and says what that was. Call it in a transaction. */
export function addDelivery(store: Store, delivery: Delivery, terms: Terms, notes: Notes): string {
  const before = findDataset(store, terms.dataset)
  if (before && before.simulated !== terms.simulated) {
    throw new UserError(
      'mixed-data',
      `"${terms.dataset}" holds ${before.simulated ? 'simulated' : 'real'} data, and the two kinds cannot be mixed. Choose another name.`
    )
  }
  const version = {
    id: before?.id ?? insertDataset(store, terms.dataset, terms.simulated),
    version: (before?.version ?? 0) + 1
  }
  const stocks = saveStocks(store, version, delivery, terms, notes)
  const added = { prices: 0, headlines: 0, scores: 0 }

  for (const [ticker, series] of delivery.prices) {
    const { fresh, restated } = changedBars(ticker, readSeries(store, stocks.idOf(ticker), version.version), series)
    if (restated.length) notes.add('Stocks with restated prices, which earlier runs still see as they were', ticker)
    const bars = [...fresh, ...restated]
    if (bars.length) insertPriceLayer(store, stocks.idOf(ticker), version.version, toSeries(bars))
    added.prices += bars.length
  }
  const write = newsWriter(store, version)
  const scored = delivery.news.flatMap((item) => {
    const { id, added: isNew } = write(stocks.idOf(item.ticker), item)
    if (!isNew) notes.add('Headlines that repeat one of the same stock and moment, kept once', item.ticker)
    added.headlines += Number(isNew)
    return item.features ? { id, features: item.features } : []
  })
  if (scored.length)
    added.scores = saveFeatures(
      store,
      version.id,
      saveScorer(store, terms.scorer),
      uniqBy(scored, ({ id }) => id)
    )

  const benchmark = terms.benchmark ?? before?.benchmark ?? null
  const unchanged = !stocks.changed && !sum(Object.values(added)) && benchmark === before?.benchmark
  if (unchanged) return `"${terms.dataset}" already has all of this.`
  insertVersion(store, version, benchmark, totalsOf(store, version, notes))
  const headlines =
    counted(added.headlines, 'headline') + (added.scores ? `, with scores for ${grouped(added.scores)},` : '')
  return `Added ${counted(added.prices, 'price')} and ${headlines} to "${terms.dataset}", now at version ${version.version}.`
}
