import { memoize } from 'es-toolkit'
import { exchangeOfTicker } from '../market/exchanges'
import { tickerOf } from './tickers'

/** Vendors mark a share class each in their own way, and a spreadsheet drops a code's leading zeros. */
const loosely = (ticker: string): string => ticker.replace(/[-./_ ]+/g, '.').replace(/^0+(?=\d)/, '')

const withoutExchange = (ticker: string): string => (exchangeOfTicker(ticker) ? ticker.replace(/\.\w+$/, '') : ticker)

/** Returns a function that gives the one known ticker that a spelling can mean, or else the spelling tidied. */
export function tickerFinder(known: Set<string>): (written: string) => string {
  const bySpelling = Map.groupBy(known, loosely)
  const byCode = Map.groupBy(known, (ticker) => loosely(withoutExchange(ticker)))
  return memoize((written: string) => {
    if (known.has(written)) return written
    const ticker = tickerOf(written)
    if (known.has(ticker)) return ticker
    // Letters without their exchange may be another company's ticker elsewhere.
    const key = loosely(ticker)
    const matches = bySpelling.get(key) ?? (/^\d/.test(key) ? byCode.get(key) : undefined)
    return matches?.length === 1 ? matches[0] : ticker
  })
}
