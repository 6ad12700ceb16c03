import exchanges from '@resources/exchanges.json'
import priceLimits from '@resources/price-limits.json'

interface Exchange {
  suffixes: string[]
  /** What lists of stocks call it. */
  names: string[]
}

export const EXCHANGES: Record<string, Exchange> = exchanges
export const DEFAULT_EXCHANGE = 'new-york'

const BY_SUFFIX = new Map(
  Object.entries(EXCHANGES).flatMap(([key, { suffixes }]) => suffixes.map((suffix) => [suffix, key] as const))
)
/** What American tickers put after a dot: a class of shares, preferred shares, units, warrants, rights, when issued. */
const SHARE_CLASS = /^([A-E]|PR?[A-Z]?|UN?|W[SIT]?|RT?)$/

const suffixOf = (ticker: string): string => /^\S*\.([A-Z]{1,4})$/.exec(ticker)?.[1] ?? ''

/** The exchange that a suffix such as the .L of BP.L names. */
export const exchangeOfTicker = (ticker: string): string | undefined => BY_SUFFIX.get(suffixOf(ticker))

export function hasUnknownSuffix(ticker: string): boolean {
  const suffix = suffixOf(ticker)
  return Boolean(suffix) && !BY_SUFFIX.has(suffix) && (/^\d/.test(ticker) || !SHARE_CLASS.test(suffix))
}

export function exchangeNamed(name: string): string | undefined {
  const upper = name.toUpperCase()
  return Object.keys(EXCHANGES).find(
    (key) => key.toUpperCase() === upper.replaceAll(' ', '-') || EXCHANGES[key].names.includes(upper)
  )
}

/** In percent, lowest first. Which one holds for a stock depends on its board. Tokyo's are in yen, and never below this. */
export const PRICE_LIMITS: Partial<Record<string, number[]>> = priceLimits
/** In percent. A limit price is rounded to the tick. */
export const LIMIT_SLACK = 0.3

/** Whether a return is just that of one of the exchange's limits, of `least` percent or more. */
export const isLimitMove = (exchange: string, move: number, least = 0): boolean =>
  PRICE_LIMITS[exchange]?.some((limit) => limit >= least && Math.abs(100 * Math.abs(move) - limit) <= LIMIT_SLACK) ??
  false
