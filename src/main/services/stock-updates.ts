import { isEqual, omit } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { Repairs } from '@contract/health'
import { fixed } from '@contract/wording'
import type { Notes } from '../importing/notes'
import { layerBetween, lengthOf, toBars, type Series } from '../market/bars'
import { toIsoDate } from '../market/days'
import type { StockFacts } from '../market/delivery'
import { faultsIn, repaired, type Verdict } from '../market/health'
import { nameMatcher } from '../market/names'
import { merged } from '../market/restatement'
import { DEFAULT_EXCHANGE, exchangeOfTicker } from '../market/sessions'
import type { Store } from '../store/database'
import type { DataVersion } from '../store/datasets'
import { insertVerdicts, readVerdicts } from '../store/decisions'
import { insertPriceLayer, listStocks, pricedIds, readSeries, saveStock, type StoredStock } from '../store/stocks'

const DONE = { adjust: 'Splits adjusted', keep: 'Kept as real', swap: 'Highs and lows swapped', skip: 'Rows skipped' }

/** Writes one version's changes to a data set's stocks and prices. */
export class StockUpdates {
  readonly stocks: Map<string, StoredStock>
  /** Of bars that are new or restated. */
  prices = 0
  /** Whether anything else was written. */
  changed = false
  private readonly verdicts: Map<number, Verdict[]>

  constructor(
    private readonly store: Store,
    private readonly version: DataVersion,
    private readonly notes: Notes
  ) {
    this.stocks = new Map(listStocks(store, version).map((stock) => [stock.ticker, stock]))
    this.verdicts = readVerdicts(store, version)
  }

  pricedTickers(): string[] {
    const ids = pricedIds(this.store, this.version)
    return [...this.stocks.values()].flatMap(({ id, ticker }) => (ids.has(id) ? ticker : []))
  }

  idOf(ticker: string): number {
    return (this.stocks.get(ticker) as StoredStock).id
  }

  /** `stated` is the user's word on stocks whose ticker names no exchange; it also corrects an earlier import's. */
  describe(
    ticker: string,
    facts: StockFacts = {},
    { stated, likely }: { stated?: string; likely?: string } = {}
  ): void {
    const known = this.stocks.get(ticker)
    const exchange = facts.exchange ?? exchangeOfTicker(ticker) ?? stated ?? known?.exchange
    if (!exchange && !likely) this.notes.add('Stocks taken to close with New York, since no exchange was named', ticker)
    const blank = { ticker, company: null, sector: null, marketValue: null, aliasOf: null }
    this.save({ ...blank, ...known, ...facts, exchange: exchange ?? likely ?? DEFAULT_EXCHANGE })
  }

  private save(stock: Omit<StoredStock, 'id'>): void {
    if (isEqual({ ...this.stocks.get(stock.ticker), id: 0 }, { ...stock, id: 0 })) return
    this.stocks.set(stock.ticker, saveStock(this.store, this.version, stock))
    this.changed = true
  }

  /** Lays the bars over the stock's history, and makes the repairs that were asked for, now or before. */
  addPrices(ticker: string, incoming: Series, repairs: Repairs & { date?: string }): void {
    const {
      store,
      notes,
      version: { version }
    } = this
    const id = this.idOf(ticker)
    const stored = toBars(readSeries(store, id, version))
    const { bars, rescaledBy, doubtful } = merged(stored, toBars(incoming))
    const earlier = this.verdicts.get(id) ?? []

    const asked = faultsIn(bars).flatMap(({ fault, day }) => {
      const [action, last] = [repairs[fault], earlier.findLast((each) => each.fault === fault && each.day === day)]
      if (!action || action === last?.action || (repairs.date && repairs.date !== toIsoDate(day))) return []
      notes.add(DONE[action], `${ticker} on ${toIsoDate(day)}`)
      return { fault, day, action }
    })
    insertVerdicts(store, id, version, asked)
    this.changed ||= asked.length > 0

    const { layer, restated } = layerBetween(stored, repaired(bars, [...earlier, ...asked]))
    if (!lengthOf(layer)) return
    if (rescaledBy)
      notes.add(
        'Stocks whose vendor re-adjusted its history, with the older days rescaled to match',
        `${ticker} × ${fixed(rescaledBy, 4)}`
      )
    if (doubtful)
      notes.add(
        'Stocks whose one repeated close differs, taken for a correction',
        ticker,
        'If the vendor re-adjusted its history, import the whole of it.'
      )
    if (restated) notes.add('Stocks with restated prices, which earlier runs still see as they were', ticker)
    insertPriceLayer(store, id, version, layer)
    this.prices += lengthOf(layer)
  }

  /**
   * News stays under the name that its file gave, so that importing it again adds nothing. A name with no prices is
   * tied to the stock that `map` gives, or else to the one that it must mean.
   */
  linkNames(map: Map<string, string>): void {
    const tickers = new Set(this.pricedTickers())
    const match = nameMatcher([...this.stocks.values()].filter(({ ticker }) => tickers.has(ticker)))
    for (const stock of this.stocks.values()) {
      const stated = map.get(stock.ticker)
      const aliasOf = tickers.has(stock.ticker)
        ? null
        : stated && tickers.has(stated)
          ? stated
          : (stock.aliasOf ?? match(stock.ticker) ?? null)
      if (aliasOf && aliasOf !== stock.aliasOf)
        this.notes.add('Names in the news matched to stocks', `${stock.ticker} as ${aliasOf}`)
      this.save({ ...omit(stock, ['id']), aliasOf })
    }
  }

  requireLinked(map: Map<string, string>): void {
    for (const [name, ticker] of map) {
      if (this.stocks.get(name)?.aliasOf === ticker) continue
      throw new UserError(
        'unknown-ticker',
        `${name} cannot be mapped to ${ticker}. The first must have news and no prices, and the second prices.`
      )
    }
  }
}
