import { sortBy } from 'es-toolkit'
import type { Day } from '../market/days'
import { compareListings, distinctName, joinListings, usualName, type Listing } from '../market/listings'
import { normalised, Vocabulary } from './columns'
import type { Row, Table } from './table'

const KNOWN = new Vocabulary()

/** The column of a table's permanent identifiers. With no tickers beside them, PERMNOs are in the tickers' column. */
export function identifierField({ columns, layout }: Table): 'identifier' | 'ticker' | undefined {
  if ('identifier' in columns) return 'identifier'
  if (KNOWN.claims(layout.header[columns.ticker ?? -1] ?? '').some(([field]) => field === 'identifier')) return 'ticker'
}

/** Returns a function that gives a row's identifier, spelled alike whatever a spreadsheet did to its zeros. */
export function identifierReader(table: Table): (row: Row) => string | undefined {
  const field = identifierField(table)
  if (!field) return () => undefined
  const scheme = normalised(table.layout.header[table.columns[field] as number])
  const plain = (text: string) => text.toUpperCase().replace(/^0+|\.0$|\W/g, '')
  return (row) => {
    const value = plain(row.text(field))
    const issue = plain(row.text('issue'))
    return /\d/.test(value) ? `${scheme} ${value}${issue && `-${issue}`}` : undefined
  }
}

export function hasSeveralIdentifiers(table: Table): boolean {
  const identifierOf = identifierReader(table)
  const seen = new Set<string | undefined>([undefined])
  return (
    'identifier' in table.columns && Boolean(table.find((row) => seen.add(identifierOf(row)).size > 2 || undefined))
  )
}

/** The rows that have identifiers, in lots of one ticker and identifier, until it is known which lots are one stock. */
export class Lots {
  private readonly listings = new Map<string, Listing>()

  /** Returns the key of the row's lot. */
  add(ticker: string, identifier: string, day: Day): string {
    const key = `${ticker} (${identifier})`
    const { from = day, to = day } = this.listings.get(key) ?? {}
    this.listings.set(key, { ticker, identifier, from: Math.min(from, day), to: Math.max(to, day) })
    return key
  }

  /** Each stock's name, its lots' keys and its listings, oldest first. The last to hold a ticker gets it for a name. */
  stocks(clash: (key: string, other: string) => boolean): { name: string; keys: string[]; listings: Listing[] }[] {
    const stocks: { keys: string[]; listings: Listing[] }[] = []
    const byMark = new Map<string | undefined, typeof stocks>()
    for (const [key, listing] of sortBy([...this.listings], [([, { to }]) => to])) {
      const marks = [listing.identifier, listing.ticker].filter(Boolean)
      const known = marks
        .flatMap((mark) => byMark.get(mark) ?? [])
        .find(
          ({ keys, listings }) =>
            compareListings(listings, [listing]) === 'same' && !keys.some((other) => clash(key, other))
        )
      const stock = known ?? { keys: [], listings: [] }
      if (!known) stocks.push(stock)
      stock.keys.push(key)
      stock.listings.push(listing)
      for (const mark of marks) byMark.set(mark, [...(byMark.get(mark) ?? []), stock])
    }

    const holders = new Map<string, Listing[]>()
    return sortBy(stocks, [({ listings }) => -listings[listings.length - 1].to]).map(({ keys, listings }) => {
      const holder = holders.get(usualName(listings))
      const name =
        holder && compareListings(holder, listings) === 'other' ? distinctName(listings) : usualName(listings)
      if (!holder) holders.set(name, listings)
      return { name, keys, listings: joinListings(listings) }
    })
  }
}
