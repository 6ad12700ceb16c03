import { sum, uniqBy } from 'es-toolkit'
import type { Benchmark, Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import { describeFinding, FINDINGS, type RepairRequest, type Repairs } from '@contract/health'
import type { ScorerFacts } from '@contract/scoring'
import { counted, grouped } from '@contract/wording'
import type { Notes } from '../importing/notes'
import { lengthOf } from '../market/bars'
import { rangeOf } from '../market/days'
import type { Delivery, Headline } from '../market/delivery'
import { tradingDays } from '../market/market'
import { codeMatcher } from '../market/names'
import type { Store } from '../store/database'
import { findDataset, insertDataset, insertVersion, type DataVersion } from '../store/datasets'
import { newsWriter } from '../store/news'
import { saveFeatures, saveScorer } from '../store/scores'
import { findingsOf } from './health'
import { MarketData, requireDataset } from './market-data'
import { StockUpdates } from './stock-updates'

interface Terms extends Repairs {
  dataset: string
  simulated: boolean
  /** What gave the scores that the headlines bring. */
  scorer: ScorerFacts
  benchmark?: Benchmark
  exchange?: string
  usualExchange?: string
  /** Tickers, by the names that news uses. */
  map?: Map<string, string>
}

/** Records the version, and notes what the health check finds in it. */
function closeVersion(store: Store, version: DataVersion, benchmark: Benchmark | null, notes: Notes): void {
  const data = new MarketData(store, version)
  for (const finding of findingsOf(data)) {
    const { title, meanwhile } = FINDINGS[finding.kind]
    notes.add(title, describeFinding(finding), meanwhile)
  }
  const days = tradingDays(data.series)
  insertVersion(store, version, benchmark, {
    stocks: data.series.filter(lengthOf).length,
    days: days.length,
    range: rangeOf(days),
    prices: sum(data.series.map(lengthOf)),
    news: sum([...data.newsCounts().values()])
  })
}

function addNews(
  store: Store,
  version: DataVersion,
  news: Headline[],
  stocks: StockUpdates,
  terms: Terms,
  notes: Notes
) {
  const write = newsWriter(store, version)
  let headlines = 0
  const scored = news.flatMap((item) => {
    const { id, added } = write(stocks.idOf(item.ticker), item)
    if (!added) notes.add('Headlines that repeat one of the same stock and moment, kept once', item.ticker)
    headlines += Number(added)
    return item.features ? { id, features: item.features } : []
  })
  const distinct = uniqBy(scored, ({ id }) => id)
  return {
    headlines,
    scores: scored.length && saveFeatures(store, version.id, saveScorer(store, terms.scorer), distinct)
  }
}

function nextVersion(store: Store, before: Dataset | undefined, { dataset, simulated }: Terms): DataVersion {
  if (!before) return { id: insertDataset(store, dataset, simulated), version: 1 }
  if (before.simulated === simulated) return { id: before.id, version: before.version + 1 }
  const held = `"${dataset}" holds ${before.simulated ? 'simulated' : 'real'} data`
  throw new UserError('mixed-data', `${held}, and the two kinds cannot be mixed. Choose another name.`)
}

/** Stores what is new in a delivery as the data set's next version, and says what that was. Call it in a transaction. */
export function addDelivery(store: Store, delivery: Delivery, terms: Terms, notes: Notes): string {
  const before = findDataset(store, terms.dataset)
  const version = nextVersion(store, before, terms)
  const stocks = new StockUpdates(store, version, notes)
  const describe = (ticker: string, written = ticker) =>
    stocks.describe(ticker, delivery.facts.get(written), {
      stated: terms.exchange,
      likely: terms.usualExchange ?? delivery.likelyExchanges?.get(written)
    })

  const priced = codeMatcher(stocks.pricedTickers())
  for (const [written, series] of delivery.prices) {
    const ticker = delivery.prices.has(priced(written)) ? written : priced(written)
    describe(ticker, written)
    stocks.addPrices(ticker, series, terms)
  }
  const listed = codeMatcher(stocks.pricedTickers())
  for (const written of delivery.facts.keys()) describe(listed(written), written)
  for (const ticker of new Set(delivery.news.map((item) => item.ticker))) describe(ticker)
  stocks.linkNames(terms.map ?? new Map<string, string>())
  const { headlines, scores } = addNews(store, version, delivery.news, stocks, terms, notes)

  const benchmark = terms.benchmark ?? before?.benchmark ?? null
  if (!stocks.changed && !(stocks.prices + headlines + scores) && benchmark === before?.benchmark)
    return `"${terms.dataset}" already has all of this.`
  closeVersion(store, version, benchmark, notes)
  const news = counted(headlines, 'headline') + (scores ? `, with scores for ${grouped(scores)},` : '')
  return `Added ${counted(stocks.prices, 'price')} and ${news} to "${terms.dataset}", now at version ${version.version}.`
}

/** Stores the repairs as the data set's next version. Call it in a transaction. */
export function addRepairs(store: Store, request: RepairRequest, map: Map<string, string>, notes: Notes): string {
  const before = requireDataset(store, request.dataset)
  const version = { id: before.id, version: before.version + 1 }
  const stocks = new StockUpdates(store, version, notes)
  for (const ticker of stocks.pricedTickers())
    if (ticker === (request.ticker ?? ticker)) stocks.addPrices(ticker, new Float64Array(), request)
  stocks.linkNames(map)
  stocks.requireLinked(map)
  if (!stocks.changed) return 'No finding matches, so nothing was changed.'
  closeVersion(store, version, before.benchmark, notes)
  return `"${before.name}" is now at version ${version.version}.`
}
