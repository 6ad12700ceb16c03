import { UserError } from '@contract/errors'
import type { ImportOptions } from '@contract/imports'
import { counted } from '@contract/wording'
import type { Notes } from '../../importing/notes'
import { tickerOf } from '../../importing/tickers'
import { columnOf, overlay, priceOf, toBars, toSeries, type Bar } from '../../market/bars'
import { DAY_MS, toIsoDate, type Day } from '../../market/days'
import type { Delivery } from '../../market/delivery'
import { likeness } from '../../market/identity'
import { kindOfTicker } from '../../market/kinds'
import {
  adjoin,
  compareListings,
  distinctName,
  holderOn,
  isLongGap,
  joinListings,
  mayBeAnother,
  usualName,
  type Listing
} from '../../market/listings'
import { nameMatcher } from '../../market/names'
import type { StockUpdates } from './stock-updates'

const NAMED_IN_QUESTION = 3

type Parts = Required<Pick<Delivery, 'prices' | 'facts' | 'actions' | 'listings' | 'likelyExchanges'>>

const listingOf = (ticker: string, bars: Bar[]): Listing => ({
  ticker,
  from: bars[0].day,
  to: bars[bars.length - 1].day
})

/**
 * Puts a delivery's prices and news under the names of the stocks that they belong to. A stored stock never changes its
 * name, since runs, priors and the journal know it by that.
 */
class Identities {
  private readonly priced: Set<string>
  private readonly parts: Parts

  constructor(
    private readonly delivery: Delivery,
    private readonly stocks: StockUpdates,
    private readonly notes: Notes
  ) {
    this.priced = new Set(stocks.pricedTickers())
    this.parts = Object.assign(delivery, {
      actions: delivery.actions ?? new Map(),
      listings: delivery.listings ?? new Map(),
      likelyExchanges: delivery.likelyExchanges ?? new Map()
    })
  }

  private barsOf(name: string): Bar[] {
    return toBars(this.parts.prices.get(name) ?? new Float64Array())
  }

  /** Moves each name's prices, or those of some days, to another name. All leave before any arrive. */
  private move(moves: { from: string; to: string; isMoved?: (day: Day) => boolean }[]): void {
    const { prices, facts, actions, listings, likelyExchanges } = this.parts
    const leaving = moves
      .filter(({ from, to }) => from !== to)
      .map(({ from, to, isMoved = () => true }) => {
        const bars = this.barsOf(from)
        const own = actions.get(from) ?? []
        const staying = bars.filter(({ day }) => !isMoved(day))
        const moved = {
          to,
          series: toSeries(bars.filter(({ day }) => isMoved(day))),
          actions: own.filter(({ day }) => isMoved(day)),
          facts: staying.length ? { exchange: facts.get(from)?.exchange } : facts.get(from),
          listings: staying.length ? [] : (listings.get(from) ?? []),
          likely: likelyExchanges.get(from)
        }
        prices.set(from, toSeries(staying))
        actions.set(
          from,
          own.filter(({ day }) => !isMoved(day))
        )
        if (!staying.length) for (const map of [prices, facts, actions, listings]) map.delete(from)
        return moved
      })
    for (const { to, ...moved } of leaving) {
      prices.set(to, overlay([prices.get(to) ?? new Float64Array(), moved.series]))
      actions.set(
        to,
        [...(actions.get(to) ?? []), ...moved.actions].sort((a, b) => a.day - b.day)
      )
      this.list(to, moved.listings)
      if (moved.facts) facts.set(to, { ...facts.get(to), ...moved.facts })
      if (moved.likely) likelyExchanges.set(to, moved.likely)
    }
  }

  private list(name: string, more: Listing[]): void {
    if (more.length) this.parts.listings.set(name, joinListings([...(this.parts.listings.get(name) ?? []), ...more]))
  }

  /** Prices headed by a company's name go to the one stock of that company. */
  matchCompanies(): void {
    const { prices, facts } = this.parts
    const names = new Set(
      prices.keys().filter((name) => tickerOf(facts.get(name)?.company ?? '') === name && !this.priced.has(name))
    )
    if (!names.size) return
    const companies = new Map([...this.stocks.stored, ...[...facts].filter(([, { company }]) => company)])
    const match = nameMatcher(
      [...companies].flatMap(([ticker, { company = null }]) => (names.has(ticker) ? [] : { ticker, company }))
    )
    const moves = [...names].map((from) => ({ from, to: match(from) ?? from })).filter(({ to }) => !prices.has(to))
    for (const { from, to } of moves) {
      facts.delete(from)
      this.notes.add('Companies matched to stocks', `${from} as ${to}`)
    }
    this.move(moves)
  }

  /** Prices with an identifier go to the stored stock that has it, and never to one that has another. */
  matchIdentifiers(): void {
    const { stocks, priced } = this
    const all = [...this.parts.listings]
    const holders = stocks.holders()
    const byIdentifier = Map.groupBy([...holders.values()].flat(), ({ identifier }) => identifier)
    const names = new Map<string, string>()
    const claimed = new Set<string>()
    function claim(candidatesOf: (name: string, listings: Listing[]) => string[]): void {
      for (const [name, listings] of all.filter(([each]) => !names.has(each))) {
        const stock = candidatesOf(name, listings).find((each) => !claimed.has(each))
        if (stock && claimed.add(stock)) names.set(name, stock)
      }
    }
    const compared = (stock: string, listings: Listing[]) => compareListings(stocks.listingsOf(stock), listings)
    const namesakes = (listings: Listing[]) =>
      [usualName(listings), ...listings.map(({ ticker }) => ticker).reverse()]
        .filter(Boolean)
        .flatMap((ticker) => [ticker, ...(holders.get(ticker) ?? []).map(({ stock }) => stock)])
    const identified = (listings: Listing[]) =>
      [
        ...namesakes(listings),
        ...listings.flatMap(({ identifier }) => byIdentifier.get(identifier) ?? []).map(({ stock }) => stock)
      ].filter((stock) => compared(stock, listings) === 'same')
    const unidentified = (listings: Listing[]) =>
      namesakes(listings).filter((stock) => priced.has(stock) && compared(stock, listings) === 'unknown')
    const continues = (stock: string, listings: Listing[]) =>
      listings.some(
        (listing) => listing.ticker === stock && adjoin(listing, listingOf(stock, stocks.storedBars(stock)))
      )

    // Two classes of shares may share an identifier, so a stock of the same name comes first.
    claim((name, listings) => identified(listings).filter((stock) => stock === name))
    claim((_, listings) => identified(listings))
    claim((name, listings) =>
      unidentified(listings).filter((stock) => likeness(stocks.storedBars(stock), this.barsOf(name)) === 'same')
    )
    claim((_, listings) => unidentified(listings).filter((stock) => continues(stock, listings)))
    claim((name, listings) => unidentified(listings).filter((stock) => stock === name))

    const moves = all.map(([from, listings]) => {
      const isTaken = priced.has(from) || (holders.has(from) && stocks.stored.get(from)?.aliasOf)
      return { from, to: names.get(from) ?? (isTaken ? distinctName(listings) : from), listings }
    })
    for (const { to, listings } of moves) {
      const known = new Set(stocks.listingsOf(to).map(({ ticker }) => ticker))
      for (const { ticker, identifier } of listings)
        if (ticker && ticker !== to && !known.has(ticker))
          this.notes.add(
            'Stocks known by their identifier, and kept under a name other than this ticker',
            `${ticker} (${identifier}) as ${to}`
          )
    }
    this.move(moves)
  }

  /** Prices with no identifier go to whichever stock held their ticker on each day. */
  matchTickers(): void {
    const holdersOf = this.stocks.holders()
    for (const [ticker, series] of [...this.parts.prices].filter(([name]) => !this.parts.listings.has(name))) {
      const holders = holdersOf.get(ticker)
      if (!holders) continue
      const stockOn = (day: Day) => {
        const { stock, to } = holderOn(holders, day) as (typeof holders)[number]
        const gaveItUp = day > to && usualName(this.stocks.listingsOf(stock)) !== ticker
        return gaveItUp ? ticker : stock
      }
      for (const to of new Set(Array.from(columnOf(series, 'day'), stockOn)))
        this.move([{ from: ticker, to, isMoved: (day) => stockOn(day) === to }])
    }
  }

  /** Long gaps with a jump that the delivery brings. One between two stored days has been settled. */
  private breaksIn(name: string): { before: Bar; bar: Bar }[] {
    const kind = this.parts.facts.get(name)?.kind ?? this.stocks.stored.get(name)?.kind ?? kindOfTicker(name)
    const listings = this.parts.listings.get(name) ?? []
    const isIdentified =
      listings.length && (!this.priced.has(name) || compareListings(this.stocks.listingsOf(name), listings) === 'same')
    if (kind !== 'stock' || isIdentified) return []
    const stored = this.stocks.storedBars(name)
    const days = columnOf(this.parts.prices.get(name) ?? new Float64Array(), 'day')
    const first = Math.min(days[0], stored.at(-1)?.day ?? Infinity)
    // Most files go on from what is stored, and have no gap.
    if (!(days[0] < stored[0]?.day) && !days.some((day, at) => isLongGap(at ? days[at - 1] : first, day))) return []
    const incoming = this.barsOf(name)
    const storedDays = new Set(stored.map(({ day }) => day))
    const bars = (stored.length ? toBars(overlay([toSeries(stored), toSeries(incoming)])) : incoming).filter(
      (bar) => priceOf(bar) > 0
    )
    const isWithinStored = (day: Day) => day > stored[0]?.day && day <= stored[stored.length - 1].day
    return bars.flatMap((bar, at) => {
      const before = bars[at - 1]
      const isNew =
        at &&
        mayBeAnother(before, bar) &&
        !isWithinStored(bar.day) &&
        !(storedDays.has(bar.day) && storedDays.has(before.day))
      return isNew ? { before, bar } : []
    })
  }

  settleBreaks(answer: ImportOptions['reusedTickers'], drivers: Set<string>): void {
    const found = [...this.parts.prices.keys()]
      .filter((name) => !drivers.has(name))
      .map((name) => ({ name, breaks: this.breaksIn(name) }))
      .filter(({ breaks }) => breaks.length)
    if (!found.length || answer === 'join') return
    if (answer)
      return found.forEach(({ name, breaks }) =>
        this.separate(
          name,
          breaks.map(({ bar }) => bar.day)
        )
      )
    const cases = found
      .slice(0, NAMED_IN_QUESTION)
      .map(
        ({ name, breaks: [{ before, bar }] }) =>
          `${name} stops at ${priceOf(before)} on ${toIsoDate(before.day)} and starts again at ${priceOf(bar)} on ${toIsoDate(bar.day)}`
      )
    const others = found.length > cases.length ? `, and likewise ${counted(found.length - cases.length, 'other')}` : ''
    const remedy = 'Another company may have taken the ticker. Choose whether to separate the parts or to join them.'
    throw new UserError('reused-ticker', `${cases.join('; ')}${others}. ${remedy}`, 'reusedTickers')
  }

  /** The stored part keeps the name, or else the last. The others are marked with their first day. */
  private separate(name: string, starts: Day[]): void {
    const partOf = (day: Day) => starts.filter((start) => start <= day).length
    const stored = this.stocks.storedBars(name)
    const ticker = usualName([...this.stocks.listingsOf(name), ...(this.parts.listings.get(name) ?? [])]) || name
    const keeper = stored.length ? partOf(stored[0].day) : starts.length
    const parts = Map.groupBy(toBars(overlay([toSeries(stored), toSeries(this.barsOf(name))])), ({ day }) =>
      partOf(day)
    )
    const named = [...parts].map(([part, bars]) => {
      const listings = [listingOf(ticker, bars)]
      return {
        part,
        listings,
        to: part === keeper ? name : distinctName(listings, toIsoDate(bars[0].day).replaceAll('-', ''))
      }
    })
    this.move(named.map(({ part, to }) => ({ from: name, to, isMoved: (day: Day) => partOf(day) === part })))
    for (const { to, listings } of named) {
      this.list(to, listings)
      // The stored part may bring no prices, and still has to learn its days.
      if (!this.parts.prices.has(to)) this.parts.prices.set(to, new Float64Array())
      if (to !== name) this.notes.add('Companies that shared a ticker, kept apart', `${ticker} as ${to}`)
    }
  }
}

export function identifyPrices(
  delivery: Delivery,
  stocks: StockUpdates,
  { reusedTickers, kinds = {} }: Pick<ImportOptions, 'reusedTickers' | 'kinds'>,
  notes: Notes
): void {
  const identities = new Identities(delivery, stocks, notes)
  identities.matchCompanies()
  identities.matchIdentifiers()
  identities.matchTickers()
  identities.settleBreaks(
    reusedTickers,
    new Set(Object.entries(kinds).flatMap(([name, kind]) => (kind === 'stock' ? [] : tickerOf(name))))
  )
}

/** News under a ticker that several stocks have held goes to the one that held it then. */
export function identifyNews({ news }: Delivery, stocks: StockUpdates): void {
  const shared = new Map(
    stocks
      .holders()
      .entries()
      .filter(([, holders]) => new Set(holders.map(({ stock }) => stock)).size > 1)
  )
  for (const item of shared.size ? news : []) {
    const holder = holderOn(shared.get(item.ticker) ?? [], item.publishedAt / DAY_MS)
    // Under the name that leads there already, a repeat is found.
    if (holder && holder.stock !== stocks.stocks.get(item.ticker)?.aliasOf) item.ticker = holder.stock
  }
}
