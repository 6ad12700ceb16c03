import { isEqual, omit, sortBy, uniq } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { Repairs } from '@contract/health'
import { fixed } from '@contract/wording'
import type { Notes } from '../../importing/notes'
import { applyActions, type Action } from '../../market/actions'
import { layerBetween, lengthOf, toBars, type Bar, type Series } from '../../market/bars'
import { toIsoDate } from '../../market/days'
import type { StockFacts } from '../../market/delivery'
import type { Decision } from '../../market/health'
import { extendHistory } from '../../market/history'
import { kindOfTicker } from '../../market/kinds'
import { holderOn, joinListings, type Listing } from '../../market/listings'
import { nameMatcher } from '../../market/names'
import type { Store } from '../../store/database'
import type { DataVersion } from '../../store/datasets'
import { insertDecisions, readDecisions } from '../../store/decisions'
import { insertPriceSource, readPriceSources, type PriceSource } from '../../store/price-sources'
import { insertPriceLayer, listStocks, pricedIds, readSeries, saveStock, type StoredStock } from '../../store/stocks'

const DONE = { adjust: 'Splits adjusted', keep: 'Kept as real', swap: 'Highs and lows swapped', skip: 'Rows skipped' }

type Facts = Omit<StoredStock, 'id'>

/** What some incoming bars do to a stock's history. */
interface Arrival {
  incoming: Series
  layer: Series
  decisions: Decision[]
  added: number
  restated: number
}

/** One version's changes to a data set's stocks and prices. Nothing is written before `save`, so a preview uses it too. */
export class StockUpdates {
  /** As they were. The maps are by ticker. */
  readonly stored: Map<string, StoredStock>
  /** As they will be. */
  readonly stocks: Map<string, Facts>
  readonly arrivals = new Map<string, Arrival>()
  /** The tickers whose facts change. */
  readonly described = new Set<string>()
  private readonly decisions: Map<number, Decision[]>
  private readonly storedSources: Map<number, PriceSource[]>
  /** What this version adds to them, by ticker. */
  private readonly sources = new Map<string, PriceSource>()

  constructor(
    private readonly store: Store,
    private readonly version: DataVersion,
    private readonly notes: Notes
  ) {
    this.stored = new Map(listStocks(store, version).map((stock) => [stock.ticker, stock]))
    this.stocks = new Map(this.stored.values().map((stock) => [stock.ticker, omit(stock, ['id'])]))
    this.decisions = readDecisions(store, version)
    this.storedSources = readPriceSources(store, version)
  }

  /** Of bars that are new or restated. */
  get prices(): number {
    return this.arrivals.values().reduce((count, { layer }) => count + lengthOf(layer), 0)
  }

  get changed(): boolean {
    return (
      this.described.size + this.sources.size + this.prices > 0 ||
      this.arrivals.values().some(({ decisions }) => decisions.length)
    )
  }

  pricedTickers(): string[] {
    const ids = pricedIds(this.store, this.version)
    const before = [...this.stored.values()].flatMap(({ id, ticker }) => (ids.has(id) ? ticker : []))
    return uniq([...before, ...this.arrivals.keys()])
  }

  storedBars(ticker: string): Bar[] {
    const known = this.stored.get(ticker)
    return known ? toBars(readSeries(this.store, known.id, this.version)) : []
  }

  private sourcesOf(ticker: string): PriceSource[] {
    const added = this.sources.get(ticker)
    return [...(this.storedSources.get(this.stored.get(ticker)?.id ?? 0) ?? []), ...(added ? [added] : [])]
  }

  private addSource(ticker: string, source: Partial<PriceSource>): void {
    this.sources.set(ticker, { listings: [], edges: [], ...this.sources.get(ticker), ...source })
  }

  listingsOf(ticker: string): Listing[] {
    return joinListings(this.sourcesOf(ticker).flatMap(({ listings }) => listings))
  }

  /** The stocks that files have had under each ticker. Those that never came with an identifier are left out. */
  holders(): Map<string, (Listing & { stock: string })[]> {
    const all = [...this.stocks.keys()].flatMap((stock) =>
      this.listingsOf(stock).map((listing) => ({ ...listing, stock }))
    )
    return Map.groupBy(all, ({ ticker }) => ticker)
  }

  addListings(ticker: string, listings: Listing[]): void {
    const known = this.listingsOf(ticker)
    if (!isEqual(joinListings([...known, ...listings]), known)) this.addSource(ticker, { listings })
  }

  describe(ticker: string, facts: StockFacts & { exchange: string }): void {
    const blank = {
      ticker,
      kind: kindOfTicker(ticker),
      company: null,
      sector: null,
      marketValue: null,
      delistedOn: null,
      aliasOf: null
    }
    this.state({ ...blank, ...this.stocks.get(ticker), ...facts })
  }

  private state(stock: Facts): void {
    if (isEqual(this.stocks.get(stock.ticker), stock)) return
    this.stocks.set(stock.ticker, stock)
    this.described.add(stock.ticker)
  }

  /** Writes the changes, and returns each stock's id by its ticker. */
  save(): Map<string, number> {
    const { store, version } = this
    const ids = new Map(this.stored.values().map(({ ticker, id }) => [ticker, id]))
    for (const ticker of this.described) ids.set(ticker, saveStock(store, version, this.stocks.get(ticker) as Facts).id)
    for (const [ticker, { layer, decisions }] of this.arrivals) {
      const id = ids.get(ticker) as number
      insertDecisions(store, id, version.version, decisions)
      if (lengthOf(layer)) insertPriceLayer(store, id, version.version, layer)
    }
    for (const [ticker, source] of this.sources)
      insertPriceSource(store, ids.get(ticker) as number, version.version, source)
    return ids
  }

  private adjusted(stock: Facts, stored: Bar[], incoming: Bar[], actions: Action[]) {
    const { ticker, exchange } = stock
    const edges = new Map(
      this.sourcesOf(ticker).flatMap((source) => source.edges.map((edge) => [edge.day, edge] as const))
    )
    const adjusted = applyActions(exchange, stored, sortBy([...edges.values()], ['day']), incoming, actions)
    for (const day of adjusted.rejected)
      this.notes.add(
        'Splits and other large actions left out, since the closes do not show them',
        `${ticker} on ${toIsoDate(day)}`
      )
    const isKnown = (edge: Action) => JSON.stringify(edge) === JSON.stringify(edges.get(edge.day))
    if (!adjusted.edges.every(isKnown)) this.addSource(ticker, { edges: adjusted.edges })
    if (adjusted.delistedOn !== undefined) {
      const delistedOn = toIsoDate(adjusted.delistedOn)
      this.state({ ...stock, delistedOn })
      this.notes.add('Delistings, whose last close is what holders got', `${ticker} on ${delistedOn}`)
    }
    return adjusted
  }

  /** A stock that trades again has not left the market. */
  private checkDelisting(ticker: string, last: Bar | undefined): Facts {
    const stock = this.stocks.get(ticker) as Facts
    if (stock.delistedOn && last && toIsoDate(last.day) > stock.delistedOn) this.state({ ...stock, delistedOn: null })
    return this.stocks.get(ticker) as Facts
  }

  /** Lays the bars over the stock's history, and makes the repairs that were asked for, now or before. */
  addPrices(ticker: string, incoming: Series, repairs: Repairs & { date?: string }, actions?: Action[]): void {
    const { notes } = this
    if (this.arrivals.has(ticker))
      throw new UserError('two-spellings', `The files spell ${ticker} in two ways. Map both names to it.`, 'map')
    const stored = this.storedBars(ticker)
    const earlier = this.decisions.get(this.stored.get(ticker)?.id ?? 0) ?? []
    const plain = { stored, incoming: toBars(incoming) }
    const parts = actions?.length
      ? this.adjusted(this.stocks.get(ticker) as Facts, stored, plain.incoming, actions)
      : plain
    const stock = this.checkDelisting(ticker, parts.incoming.at(-1))
    const { bars, decisions, rescaledBy, doubtful } = extendHistory(
      stock,
      parts.stored,
      parts.incoming,
      earlier,
      repairs
    )
    for (const { action, day } of decisions) notes.add(DONE[action], `${ticker} on ${toIsoDate(day)}`)

    const { layer, restated } = layerBetween(stored, bars)
    this.arrivals.set(ticker, { incoming, layer, decisions, added: lengthOf(layer) - restated, restated })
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
  }

  /**
   * News stays under the name that its file gave, so that importing it again adds nothing. A name with no prices is
   * tied to the stock that `map` gives, or else to the one that it must mean.
   */
  linkNames(map: Map<string, string>): void {
    const tickers = new Set(this.pricedTickers())
    const match = nameMatcher([...this.stocks.values()].filter(({ ticker }) => tickers.has(ticker)))
    const holders = this.holders()
    for (const stock of this.stocks.values()) {
      const holder = holderOn(holders.get(stock.ticker) ?? [], Infinity)?.stock
      const stated = map.get(stock.ticker)
      const aliasOf = tickers.has(stock.ticker)
        ? null
        : stated && tickers.has(stated)
          ? stated
          : (stock.aliasOf ?? holder ?? match(stock.ticker) ?? null)
      if (aliasOf && aliasOf !== stock.aliasOf)
        this.notes.add('Names in the news matched to stocks', `${stock.ticker} as ${aliasOf}`)
      this.state({ ...stock, aliasOf })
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
