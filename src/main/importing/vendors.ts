import vendors from '@resources/vendors.json'
import { normalised } from './columns'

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
  likelyZone?: string
  /** Its times claim to be UTC, and were converted from this zone with the offset's sign reversed. */
  reversedOffsetOf?: string
  note?: string
}

const LAYOUTS = vendors.layouts.map(({ headings, ...habits }) => ({ headings: headings.map(normalised), habits }))

export function habitsOf(header: string[]): Habits {
  const present = new Set(header.map(normalised))
  return LAYOUTS.find(({ headings }) => headings.every((heading) => present.has(heading)))?.habits ?? {}
}

export const VOLUME_UNITS = new Map(Object.entries(vendors.volumeUnits))
