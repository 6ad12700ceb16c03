import { omit } from 'es-toolkit'
import type { Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { Split } from '@contract/runs'
import { lengthOf } from '../market/bars'
import { BENCHMARKS } from '../market/benchmarks'
import type { Day } from '../market/days'
import { buildMarket, calendarsOf, tradingDays, type Market } from '../market/market'
import { sessionFinder } from '../market/sessions'
import { splitDays, type SplitDates } from '../market/split'
import type { Store } from '../store/database'
import { findDataset, listDatasets, type DataVersion } from '../store/datasets'
import { readNews, type NewsFilter, type ScoreVersion, type StoredItem } from '../store/news'
import { listStocks, readSeries, type StoredStock } from '../store/stocks'

export function requireDataset(store: Store, name: string, version?: number): Dataset {
  const dataset = findDataset(store, name, version)
  if (dataset) return dataset
  const known = listDatasets(store).map((each) => each.name)
  const remedy = known.length ? `The workspace has: ${known.join(', ')}.` : 'Import some prices first.'
  throw new UserError('no-such-dataset', `There is no data set named "${name}". ${remedy}`)
}

/** One version of a data set, read from the store. */
export class MarketData {
  /** With or without prices, in ticker order. */
  readonly stocks: StoredStock[]
  readonly series: Float64Array[]
  private sessions?: Map<string, ReturnType<typeof sessionFinder>>
  private built?: Market

  constructor(
    private readonly store: Store,
    readonly version: DataVersion
  ) {
    this.stocks = listStocks(store, version)
    this.series = this.stocks.map(({ id }) => readSeries(store, id, version.version))
  }

  /** The stocks that have prices. */
  get market(): Market {
    return (this.built ??= this.marketOf(
      this.stocks.filter((_, index) => lengthOf(this.series[index])).map(({ ticker }) => ticker)
    ))
  }

  indexOf(ticker: string): number {
    const index = this.stocks.findIndex((stock) => stock.ticker === ticker)
    if (index < 0) throw new UserError('unknown-ticker', `The data set has no stock ${ticker}.`)
    return index
  }

  marketOf(tickers: string[]): Market {
    const chosen = tickers.map((ticker) => this.indexOf(ticker))
    return buildMarket(
      chosen.map((index) => omit(this.stocks[index], ['id'])),
      chosen.map((index) => this.series[index])
    )
  }

  *news(scores: ScoreVersion, filter?: NewsFilter): Generator<StoredItem & { ticker: string; session: Day }> {
    const finders = (this.sessions ??= new Map(
      [...calendarsOf(this.stocks, this.series)].map(([exchange, days]) => [exchange, sessionFinder(exchange, days)])
    ))
    const stocks = new Map(this.stocks.map((stock) => [stock.id, stock]))
    for (const item of readNews(this.store, this.version, scores, filter)) {
      const { ticker, exchange } = stocks.get(item.stockId) as StoredStock
      yield { ...item, ticker, session: finders.get(exchange)?.(item) as Day }
    }
  }
}

const lastRead = new WeakMap<Store['db'], MarketData>()

/** A version never changes, so the one last read is kept for the next screen that asks. */
export function marketData(store: Store, { id, version }: DataVersion): MarketData {
  const last = lastRead.get(store.db)
  const data =
    last?.version.id === id && last.version.version === version ? last : new MarketData(store, { id, version })
  lastRead.set(store.db, data)
  return data
}

/** At the dates given, or else the benchmark's, or else 80/10/10. */
export function splitOf(store: Store, dataset: Dataset, dates: SplitDates = {}): Split {
  const usual = dataset.benchmark ? BENCHMARKS[dataset.benchmark].dates : {}
  return splitDays(tradingDays(marketData(store, dataset).series), dates.validFrom || dates.testFrom ? dates : usual)
}
