import { basename } from 'node:path'
import { memoize, uniq } from 'es-toolkit'
import type { SeriesKind } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { Destination, ImportOptions } from '@contract/imports'
import type { Notes } from '../../importing/notes'
import { isGenericName, tickerOf } from '../../importing/tickers'
import { columnOf, toBars } from '../../market/bars'
import { DAY_MS, rangeOf, type Day } from '../../market/days'
import type { Delivery } from '../../market/delivery'
import { DEFAULT_EXCHANGE, exchangeOfTicker, hasUnknownSuffix } from '../../market/exchanges'
import { likeness } from '../../market/identity'
import { kindOfTicker } from '../../market/kinds'
import { codeMatcher } from '../../market/names'
import { identifyNews, identifyPrices } from './identities'
import type { StockUpdates } from './stock-updates'

export interface PlacementTerms extends Omit<ImportOptions, 'map'> {
  /** The benchmark's. */
  usualExchange?: string
  /** Tickers, by the names that news uses. */
  map?: Map<string, string>
}

/** Many of its days begin a run of seven. A few special sessions at weekends make none. */
function tradesEveryDay(days: Float64Array | Day[]): boolean {
  const starts = days.filter((day, at) => days[at + 6] === day + 6)
  return starts.length > days.length / 3
}

/** Decides which stock, on which exchange, each part of a delivery belongs to, and asks where that is in doubt. */
class Placement {
  private readonly wasPriced: Set<string>
  private readonly kinds: Map<string, SeriesKind>
  private readonly asksForSuffix: boolean

  constructor(
    private readonly delivery: Delivery,
    private readonly stocks: StockUpdates,
    private readonly terms: PlacementTerms,
    private readonly notes: Notes
  ) {
    this.wasPriced = new Set(stocks.pricedTickers())
    this.kinds = new Map(
      Object.entries(terms.kinds ?? {}).map(([name, kind]) => [stocks.stored.has(name) ? name : tickerOf(name), kind])
    )
    this.asksForSuffix = delivery.prices
      .keys()
      .some((ticker) => this.needsExchange(ticker) && !this.firmExchange(ticker))
  }

  placePrices(): void {
    const { delivery, stocks } = this
    const priced = codeMatcher([...this.wasPriced])
    for (const [written, series] of delivery.prices) {
      const ticker = delivery.prices.has(priced(written)) ? written : priced(written)
      if (this.wasPriced.has(ticker) ? !this.belongsTo(ticker, written) : !series.length) continue
      this.describe(ticker, written, this.exchangeOfPrices(ticker, written))
      stocks.addListings(ticker, delivery.listings?.get(written) ?? [])
      stocks.addPrices(ticker, series, this.terms, delivery.actions?.get(written))
    }
  }

  /** A new series that trades every day, among stocks that do not, is taken for a coin. */
  placeDrivers(): void {
    const { stocks, notes } = this
    const tradesDaily = memoize((ticker: string) => {
      const incoming = stocks.arrivals.get(ticker)?.incoming
      return tradesEveryDay(incoming ? columnOf(incoming, 'day') : stocks.storedBars(ticker).map(({ day }) => day))
    })
    const listed = stocks
      .pricedTickers()
      .flatMap((ticker) => stocks.stocks.get(ticker) ?? [])
      .filter(({ kind }) => kind === 'stock')
    const restsAtWeekends = memoize((exchange: string) =>
      listed.some((stock) => stock.exchange === exchange && !tradesDaily(stock.ticker))
    )
    for (const { ticker, exchange } of listed) {
      if (this.wasPriced.has(ticker) || this.statedKind(ticker) || !tradesDaily(ticker) || !restsAtWeekends(exchange))
        continue
      stocks.describe(ticker, { exchange, kind: 'currency' })
      notes.add(
        'Series that trade seven days a week, taken for currencies',
        ticker,
        'They may lead, and are never forecast or bought.'
      )
    }
  }

  /** The user's kinds are for stored series too. */
  placeKinds(): void {
    for (const [name, kind] of this.kinds) {
      const stock = this.stocks.stocks.get(name)
      if (stock && !stock.aliasOf) this.stocks.describe(name, { exchange: stock.exchange, kind })
      else
        throw new UserError(
          'unknown-ticker',
          `Neither the data set nor the files have ${name}, so it can be given no kind.`
        )
    }
  }

  private statedKind(ticker: string): SeriesKind | undefined {
    return this.kinds.get(ticker) ?? this.delivery.facts.get(ticker)?.kind
  }

  /** What follows the dot of DX-Y.NYB or AMAZON.COM is no exchange. */
  private needsExchange(ticker: string): boolean {
    const kind = this.statedKind(ticker) ?? this.stocks.stored.get(ticker)?.kind ?? kindOfTicker(ticker)
    return (
      kind === 'stock' &&
      hasUnknownSuffix(ticker) &&
      tickerOf(this.delivery.facts.get(ticker)?.company ?? '') !== ticker
    )
  }

  /** An exchange that the user chose is for the stocks whose prices came. Others only take it when no prices did. */
  placeNames(): void {
    const { delivery, stocks, terms } = this
    const stated = delivery.prices.size ? undefined : terms.exchange
    const listed = codeMatcher(stocks.pricedTickers())
    for (const written of delivery.facts.keys()) {
      const ticker = listed(written)
      this.describe(ticker, written, this.firmExchange(ticker, written) ?? stated)
    }
    for (const ticker of new Set(delivery.news.map((item) => item.ticker)))
      if (!stocks.stocks.has(ticker)) this.describe(ticker, ticker, exchangeOfTicker(ticker) ?? stated)
    // The ticker for today's news.csv says nothing of what an earlier one brought.
    const isSettled = (name: string) => isGenericName(name) && stocks.stored.get(name)?.aliasOf
    stocks.linkNames(new Map(terms.map?.entries().filter(([name]) => !isSettled(name))))
  }

  private firmExchange(ticker: string, written = ticker): string | undefined {
    return this.delivery.facts.get(written)?.exchange ?? exchangeOfTicker(ticker)
  }

  private likelyExchange(written: string): string | undefined {
    return this.terms.usualExchange ?? this.delivery.likelyExchanges?.get(written)
  }

  private describe(ticker: string, written: string, chosen: string | undefined): void {
    const before = this.stocks.stocks.get(ticker)?.exchange
    const exchange = chosen ?? before ?? this.likelyExchange(written) ?? DEFAULT_EXCHANGE
    if (this.wasPriced.has(ticker) && exchange !== before)
      this.notes.add('Stocks moved to another exchange', `${ticker} from ${before} to ${exchange}`)
    this.stocks.describe(ticker, { ...this.delivery.facts.get(written), exchange })
  }

  /** Undefined where the stock keeps its exchange, or takes the default. */
  private exchangeOfPrices(ticker: string, written: string): string | undefined {
    // The answer about an unknown suffix says nothing of the bare tickers beside it.
    const stated = this.asksForSuffix && !this.needsExchange(ticker) ? undefined : this.terms.exchange
    const named = this.firmExchange(ticker, written) ?? stated
    const before = this.stocks.stocks.get(ticker)?.exchange ?? DEFAULT_EXCHANGE
    if (named || this.wasPriced.has(ticker) || before !== DEFAULT_EXCHANGE) return named
    const likely = this.likelyExchange(written)
    if (likely) return this.stocks.stocks.has(ticker) ? undefined : likely
    if (this.needsExchange(ticker)) {
      const remedy = 'Name the exchange, or one with the same hours. For several, add a list of tickers and exchanges.'
      throw new UserError('unknown-suffix', `The suffix of ${ticker} names no known exchange. ${remedy}`, 'exchange')
    }
    this.notes.add('Stocks taken to close with New York, since no exchange was named', ticker)
  }

  /** False where the user chose to leave out prices that are not the stored stock's. */
  private belongsTo(ticker: string, written: string): boolean {
    const { delivery, terms } = this
    const incoming = toBars(delivery.prices.get(written) ?? new Float64Array())
    const verdict = likeness(this.stocks.storedBars(ticker), incoming)
    const guess = delivery.guessed?.get(written)
    if (verdict === 'same' || (verdict === 'unknown' && !guess) || terms.conflicts === 'replace') return true
    if (terms.conflicts === 'skip') {
      this.notes.add("Stocks left out, since their prices may be another's", ticker)
      return false
    }
    if (guess) {
      const doubt = verdict === 'other' ? "its prices are another stock's" : 'nothing shows that it is the same stock'
      const problem = `An earlier file named like ${basename(guess.file)} went to ${ticker}, but ${doubt}`
      throw new UserError('whose-prices', `${problem}. Give the ticker that ${guess.name} stands for now.`, 'map')
    }
    const problem = `The new prices for ${ticker} move unlike its stored ones on most days that both hold`
    const remedy = "If they are another stock's, give them another ticker. Otherwise choose to replace or to skip."
    throw new UserError('other-prices', `${problem}. ${remedy}`, 'conflicts')
  }
}

/** Works out a delivery's changes to the stocks and their prices. Nothing is stored yet. */
export function placeDelivery(delivery: Delivery, stocks: StockUpdates, terms: PlacementTerms, notes: Notes): void {
  identifyPrices(delivery, stocks, terms, notes)
  const placement = new Placement(delivery, stocks, terms, notes)
  placement.placePrices()
  placement.placeDrivers()
  identifyNews(delivery, stocks)
  placement.placeNames()
  placement.placeKinds()
}

/** Where a delivery that has been placed would go, in ticker order. */
export function destinationsOf({ news }: Delivery, stocks: StockUpdates): Destination[] {
  const headlines = Map.groupBy(news, ({ ticker }) => stocks.stocks.get(ticker)?.aliasOf ?? ticker)
  const tickers = uniq([...stocks.arrivals.keys(), ...headlines.keys(), ...stocks.described]).sort()
  return tickers.flatMap((ticker) => {
    const stock = stocks.stocks.get(ticker)
    if (!stock || stock.aliasOf) return []
    const { exchange, kind } = stock
    const { incoming, added = 0, restated = 0 } = stocks.arrivals.get(ticker) ?? {}
    const before = stocks.stored.get(ticker)
    const own = headlines.get(ticker) ?? []
    const days = incoming ? columnOf(incoming, 'day') : Int32Array.from(own, (item) => item.publishedAt / DAY_MS).sort()
    const movedFrom = before && before.exchange !== exchange ? before.exchange : null
    return {
      ticker,
      kind,
      isNew: !before,
      exchange,
      movedFrom,
      range: rangeOf(days),
      added,
      restated,
      headlines: own.length
    }
  })
}
