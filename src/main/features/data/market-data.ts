import { memoize, omit } from 'es-toolkit'
import type { Dataset, Stock } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { PriceRules } from '@contract/runs'
import { sessionFinder } from '../../dataset/question'
import { barsSince, lastDayOf, lengthOf } from '../../market/bars'
import type { Day } from '../../market/days'
import { keptBy, type Decision } from '../../market/health'
import { buildMarket, daysOf, rolesOf, type Market } from '../../market/market'
import { calendarsOf } from '../../market/trading-days'
import type { Store } from '../../store/database'
import { findDataset, listDatasets, readClosingTimes, type DataVersion } from '../../store/datasets'
import { readDecisions } from '../../store/decisions'
import {
  countNews,
  publicationsOf,
  readNews,
  type NewsFilter,
  type ScoreVersion,
  type StoredItem
} from '../../store/news'
import { everHeld, listStocks, readSeries, subjectsOf, type StoredStock } from '../../store/stocks'

export function requireDataset(store: Store, name: string, version?: number): Dataset {
  const dataset = findDataset(store, name, version)
  if (dataset) return dataset
  const known = listDatasets(store).map((each) => each.name)
  const remedy = known.length ? `The workspace has: ${known.join(', ')}.` : 'Import some prices first.'
  throw new UserError('no-such-dataset', `There is no data set named "${name}". ${remedy}`)
}

/** Calendar days that hold all the history that a forecast reads, with room for halts, and a year of holidays. */
export const RECENT_DAYS = 370

export const publicPart = (stock: StoredStock): Stock => omit(stock, ['id', 'aliasOf'])

/** One version of a data set, read from the store. */
export class MarketData {
  /** With or without prices, in ticker order. Names that stand for another stock are not among them. */
  readonly stocks: StoredStock[]
  readonly series: Float64Array[]
  /** By stock id. */
  readonly decisions: Map<number, Decision[]>
  /** The stock that news is about, by the id that it is stored under. */
  private readonly subjects: Map<number, StoredStock>
  private readonly indices: Map<string, number>
  private readonly calendarsBy = memoize((rules: PriceRules) => {
    const priced = this.choose(null)
    const stocks = rolesOf(
      priced.map((index) => this.stocks[index]),
      rules
    )
    return calendarsOf(
      stocks,
      priced.map((index) => this.series[index])
    )
  })
  private readonly findersBy = memoize((rules: PriceRules) =>
    memoize((exchange: string) =>
      sessionFinder(exchange, this.calendarsBy(rules).get(exchange) ?? [], readClosingTimes(this.store, this.version))
    )
  )

  constructor(
    private readonly store: Store,
    readonly version: DataVersion
  ) {
    const all = listStocks(store, version)
    this.stocks = all.filter(({ aliasOf }) => !aliasOf)
    this.indices = new Map(this.stocks.map(({ ticker }, index) => [ticker, index]))
    this.subjects = subjectsOf(all)
    this.series = this.stocks.map(({ id }) => readSeries(store, id, version))
    this.decisions = readDecisions(store, version)
  }

  /** The sessions of each exchange. */
  get calendars(): Map<string, Day[]> {
    return this.calendarsBy('current')
  }

  /** Gives an item's session on an exchange, by the hours that this version was stored with. */
  sessionFinderOf(exchange: string) {
    return this.findersBy('current')(exchange)
  }

  /** Of the stocks that have prices. */
  get tickers(): string[] {
    return this.stocks.filter((_, index) => lengthOf(this.series[index])).map(({ ticker }) => ticker)
  }

  indexOf(ticker: string): number {
    const index = this.indices.get(ticker)
    if (index !== undefined) return index
    const isAlias = listStocks(this.store, this.version).some((stock) => stock.ticker === ticker)
    const wasUndone = !isAlias && everHeld(this.store, this.version.id, ticker)
    const remedy = wasUndone ? ' The import that brought it was undone. Import its prices again.' : ''
    throw new UserError('unknown-ticker', `The data set has no stock ${ticker}.${remedy}`)
  }

  lastDayOf(tickers: string[]): Day {
    return Math.max(...tickers.map((ticker) => lastDayOf(this.series[this.indexOf(ticker)]) || -Infinity))
  }

  /** The stocks and days of `marketOf`, without the work of laying out its prices. */
  outlineOf(tickers: string[] | null, rules: PriceRules = 'current'): Pick<Market, 'stocks' | 'days'> {
    const chosen = this.choose(tickers)
    const stocks = chosen.map((index) => publicPart(this.stocks[index]))
    return {
      stocks,
      days: daysOf(
        stocks,
        chosen.map((index) => this.series[index]),
        rules
      )
    }
  }

  private choose(tickers: string[] | null): number[] {
    return (tickers ?? this.tickers).map((ticker) => this.indexOf(ticker))
  }

  /** Of the series named, or of all that have prices. */
  marketOf(tickers: string[] | null, { since, rules }: { since?: Day; rules?: PriceRules } = {}): Market {
    const chosen = this.choose(tickers)
    return buildMarket(
      chosen.map((index) => publicPart(this.stocks[index])),
      chosen.map((index) => (since ? barsSince(this.series[index], since) : this.series[index])),
      chosen.map((index) => keptBy(this.decisions.get(this.stocks[index].id))),
      rules
    )
  }

  /** The ids that a stock's news is stored under. */
  newsIds(ticker: string): number[] {
    const stock = this.stocks[this.indexOf(ticker)]
    return [...this.subjects].flatMap(([id, subject]) => (subject === stock ? id : []))
  }

  /** By ticker. */
  newsCounts(): Map<string, number> {
    const counts = new Map<string, number>()
    for (const [id, count] of countNews(this.store, this.version)) {
      const { ticker } = this.subjects.get(id) as StoredStock
      counts.set(ticker, (counts.get(ticker) ?? 0) + count)
    }
    return counts
  }

  /** The session of each of a stock's headlines. */
  newsSessions(ticker: string): Day[] {
    const sessionOf = this.sessionFinderOf(this.stocks[this.indexOf(ticker)].exchange)
    return this.newsIds(ticker).flatMap((id) => publicationsOf(this.store, id, this.version).map(sessionOf))
  }

  *news(
    scores: ScoreVersion,
    filter?: NewsFilter,
    rules: PriceRules = 'current'
  ): Generator<StoredItem & { ticker: string; session: Day }> {
    for (const item of readNews(this.store, this.version, scores, filter)) {
      const { ticker, exchange } = this.subjects.get(item.stockId) as StoredStock
      yield { ...item, ticker, session: this.findersBy(rules)(exchange)(item) }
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
