import { seriesKind, type SeriesKind } from '@contract/datasets'
import vendors from '@resources/vendors.json'
import { headingKey, type Field } from './columns'

/** What a vendor's files do not say for themselves. The vendor is known by its headings. */
export interface Habits {
  /** Shares in a unit of volume, for stocks with a code of `codeLength` digits. */
  lots?: number
  /** Codes have this many digits, and a spreadsheet drops their leading zeros. */
  codeLength?: number
  /** Where its stocks trade, unless the ticker or the user says otherwise. */
  exchange?: string
  /** A minus sign marks the mean of bid and ask on a day with no trade, and zero a missing price. */
  signMarksQuote?: boolean
  /** Where all its stocks trade, whatever their tickers look like, unless the user says otherwise. */
  onlyExchange?: string
  /** A pattern in its codes, and what replaces it. */
  spelling?: string[]
  /** What headings mean here that mean something else, or nothing, elsewhere. */
  columns?: Record<string, Field>
  /** The values of its `series` column that mark the ordinary trading of shares. */
  shareSeries?: string[]
  /** The actions that its closes allow for already: splits, dividends. */
  adjustedFor?: string[]
  likelyZone?: string
  /** Its times claim to be UTC, and were converted from this zone with the offset's sign reversed. */
  reversedOffsetOf?: string
  note?: string
}

const LAYOUTS = vendors.layouts.map(({ headings, ...habits }) => ({
  keys: headings.map(headingKey),
  habits: habits as Habits
}))

export function habitsOf(header: string[]): Habits {
  const present = new Set(header.map(headingKey))
  return LAYOUTS.find(({ keys }) => keys.every((key) => present.has(key)))?.habits ?? {}
}

export function kindNamed(name: string): SeriesKind | undefined {
  const lower = name.toLowerCase()
  return seriesKind.options.find((kind) => kind === lower || vendors.kindNames[kind].includes(lower))
}

export const VOLUME_UNITS = new Map(Object.entries(vendors.volumeUnits))
