import { basename, dirname, resolve } from 'node:path'
import { unescape } from 'node:querystring'
import vendors from '@resources/vendors.json'
import { exchangeOfTicker } from '../market/exchanges'
import { kindOfTicker } from '../market/kinds'

const SPELLINGS = vendors.tickerSpellings.map(([from, to]) => [new RegExp(from), to] as const)
const CASE_SPELLINGS = vendors.caseSpellings.map(([from, to]) => [new RegExp(from), to] as const)
const NOISE = `(?:${vendors.fileNameWords.join('|')}|\\(\\d+\\)|(?:19|20)\\d\\d(?:-?\\d\\d){0,5}|to(?=[ _-]\\d))`
const AROUND_NAME = new RegExp(
  `^(?:(?:${vendors.fileNameWords.join('|')})[ _-]+)+|(?:${vendors.fileNameParts.join('|')})|(?:[ _-]+${NOISE})+$|(?<=_[a-z]{2})_d$`,
  'giu'
)
const ONLY_NOISE = new RegExp(`^${NOISE}$`, 'iu')

/** A ticker in one spelling, with the .US that says where it trades still on it. */
export function spelled(text: string): string {
  // Full-width letters, a cashtag's $, a final full stop and unseen characters do not make another stock.
  const bare = text
    .normalize('NFKC')
    .replace(/\p{C}/gu, '')
    .trim()
    .replace(/^\$|\.$/g, '')
  // A small letter among capitals does: ACMpB is a preferred share, and ACMPB another company.
  const upper = CASE_SPELLINGS.reduce((ticker, rule) => ticker.replace(...rule), bare).toUpperCase()
  const rule = SPELLINGS.find(([from]) => from.test(upper))
  return rule ? upper.replace(...rule) : upper
}

/** US stocks go by their bare tickers. */
export const tickerOf = (text: string): string => spelled(text).replace(/\.US$/, '')

export const isDriver = (text: string): boolean =>
  /^\S+( \w+)?$/.test(text) && /\p{Lu}{2}|^\^/u.test(text) && kindOfTicker(text) !== 'stock'

export const looksLikeTicker = (text: string): boolean =>
  /^\^?[A-Z\d&]{1,10}(_\d+)?([-._/=][A-Z\d]{1,4}){0,2}$/.test(text) ||
  (spelled(text) !== text.toUpperCase() && /^\S+$/.test(spelled(text))) ||
  isDriver(text)

/** A title's cell that is a ticker with its exchange, or one that is labelled as a ticker. */
export function tickerInTitle(rows: string[][]): string | undefined {
  for (const cells of rows) {
    const labelled = /^(?:ticker|symbol|ric)\s*:?\s+(.+)$/i.exec(cells.join(' ').trim())?.[1]
    if (labelled && looksLikeTicker(labelled)) return labelled
    const suffixed = cells.find((cell) => looksLikeTicker(cell) && exchangeOfTicker(spelled(cell)))
    if (suffixed) return suffixed
  }
}

export const withoutNoise = (title: string): string => title.replace(AROUND_NAME, '')

/** Such as HistoricalData or news: it says what a file holds, and not whose. */
export const isGenericName = (name: string): boolean => ONLY_NOISE.test(name)

/** A file of one stock is named for it; or it is named for a day or for what it holds, and its folder is. */
export function nameInPath(file: string): string {
  const stem = basename(file)
    .normalize('NFC')
    .replace(/\.(csv|tsv|txt|tab|dat|(nd)?jsonl?|xls[xm]|parquet|pq)$/i, '')
  const name = withoutNoise(stem)
  const folder = basename(dirname(resolve(file)))
  const partition = /[/\\](?:ticker|symbol)=([^/\\]+)[/\\]/i.exec(resolve(file))
  if (partition) return unescape(partition[1])
  if (/^\d{4}-\d\d-\d\d$/.test(stem)) return folder
  return ONLY_NOISE.test(name) && looksLikeTicker(folder) ? folder : name || stem
}

/** The user's pairs of a name and a ticker, in the one spelling. */
export const tickerMap = (map: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(map).map(([name, ticker]) => [tickerOf(name), tickerOf(ticker)]))
