import { maxBy, minBy } from 'es-toolkit'
import vendors from '@resources/vendors.json'
import { priceOf, type Bar } from './bars'
import type { Day } from './days'
import { exchangeOfTicker } from './exchanges'

/** The days on which files had a stock under one ticker and identifier. */
export interface Listing {
  /** Empty where the rows had none. */
  ticker: string
  /** Its scheme and its value, such as "permno 10107". */
  identifier?: string
  from: Day
  to: Day
}

const LONG_WEEKEND_DAYS = 7
const LONG_GAP_DAYS = 14
const JUMP = 2

const schemeOf = ({ identifier = '' }: Listing): string => identifier.split(' ')[0]

export const adjoin = (a: Listing, b: Listing): boolean =>
  Math.max(a.from, b.from) - Math.min(a.to, b.to) <= LONG_WEEKEND_DAYS

/** Whether identifiers show two sets of listings to be one stock's. */
export function compareListings(some: Listing[], others: Listing[]): 'same' | 'other' | 'unknown' {
  const pairs = some.flatMap((a) =>
    others.flatMap((b) => (a.identifier && schemeOf(a) === schemeOf(b) ? { a, b } : []))
  )
  const isSame = pairs.some(({ a, b }) =>
    a.identifier === b.identifier
      ? // One ISIN trades on several exchanges.
        !a.ticker || !b.ticker || exchangeOfTicker(a.ticker) === exchangeOfTicker(b.ticker)
      : // A split or a new domicile brings a new ISIN overnight.
        vendors.changingIdentifiers.includes(schemeOf(a)) &&
        a.ticker === b.ticker &&
        adjoin(a, b) &&
        (a.to < b.from || b.to < a.from)
  )
  return isSame ? 'same' : pairs.length ? 'other' : 'unknown'
}

/** One for each ticker and identifier, in date order. */
export function joinListings(listings: Listing[]): Listing[] {
  return [...Map.groupBy(listings, ({ ticker, identifier }) => `${ticker} ${identifier}`).values()]
    .map((same) => ({
      ...same[0],
      from: Math.min(...same.map(({ from }) => from)),
      to: Math.max(...same.map(({ to }) => to))
    }))
    .sort((a, b) => a.to - b.to)
}

/** The latest ticker, or else the identifier. */
export const usualName = (listings: Listing[]): string =>
  listings.findLast(({ ticker }) => ticker)?.ticker ?? valueOf(listings)

const valueOf = (listings: Listing[]): string => listings.at(-1)?.identifier?.split(' ')[1] ?? ''

/** The name of a stock whose ticker is another's too: ACME_10107, or ACME_10107.L. */
export function distinctName(listings: Listing[], mark = valueOf(listings)): string {
  const name = usualName(listings)
  return exchangeOfTicker(name) ? name.replace(/\.\w+$/, `_${mark}$&`) : `${name}_${mark}`
}

/** Of the listings of one ticker, the last to have begun by that day, or else the first. */
export function holderOn<Holder extends Listing>(holders: Holder[], day: Day): Holder | undefined {
  const begun = holders.filter(({ from }) => from <= day)
  return maxBy(begun, ({ from }) => from) ?? minBy(holders, ({ from }) => from)
}

export const isLongGap = (from: Day, to: Day): boolean => to - from >= LONG_GAP_DAYS

/** A long gap and a jump, as when another company takes over a ticker. */
export const mayBeAnother = (before: Bar, bar: Bar): boolean =>
  isLongGap(before.day, bar.day) &&
  [priceOf(bar) / priceOf(before), bar.close / before.close].every((ratio) => !(ratio < JUMP && ratio > 1 / JUMP))
