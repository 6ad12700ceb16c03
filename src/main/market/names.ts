import vendors from '@resources/vendors.json'

const ENDINGS = new RegExp(`(?: (?:${vendors.companyEndings.join('|')}))+$`)

/** Scripts that write no spaces are taken a character at a time. */
const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .match(
      /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}]|(?:(?![\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}])[\p{L}\p{N}])+/gu
    ) ?? []

/** "The Acme Company, Inc." and "ACME" are one name. */
function companyKey(name: string): string {
  const spaced = vendors.companyEndings.reduce(
    (text, ending) => (/\w/.test(ending) ? text : text.replace(ending, '')),
    name
  )
  return wordsOf(spaced.replaceAll('.', '')).join(' ').toLowerCase().replace(/^the /, '').replace(ENDINGS, '')
}

export const hasCompanyEnding = (name: string): boolean =>
  ENDINGS.test(wordsOf(name.replaceAll('.', '')).join(' ').toLowerCase())

/** Returns a function that gives the tickers of the companies that a text names. `names` pairs each with its ticker. */
export function mentionFinder(names: [string, string][]): (text: string) => string[] {
  const tickers = Map.groupBy(names, ([name]) => companyKey(name))
  const longest = Math.max(0, ...tickers.keys().map((key) => key.split(' ').length))
  return (text) => {
    const words = wordsOf(text.replaceAll('.', ''))
    // Target is a company and target a word, unless the text has no capitals at all.
    const hasCapitals = /\p{Lu}/u.test(text)
    const found = new Set<string>()
    for (let start = 0; start < words.length; start++) {
      for (let length = Math.min(longest, words.length - start); length > 0; length--) {
        const named = tickers.get(
          words
            .slice(start, start + length)
            .join(' ')
            .toLowerCase()
        )
        if (!named || (length === 1 && hasCapitals && !/\p{Lu}/u.test(words[start]))) continue
        for (const [, ticker] of named) found.add(ticker)
        start += length - 1
        break
      }
    }
    return [...found]
  }
}

const baseOf = (ticker: string): string => ticker.replace(/\.[A-Z]{1,2}$/, '')

function soleMatcher<Item>(items: Item[], keyOf: (item: Item) => string): (key: string) => Item | undefined {
  const groups = Map.groupBy(items, keyOf)
  return (key) => (key && groups.get(key)?.length === 1 ? groups.get(key)?.[0] : undefined)
}

const classed = (ticker: string): string => ticker.replace(/[-/]/g, '.')

/**
 * Returns a function that finds a ticker's known spelling: with another mark before its share class, or the same
 * numeric code where only one of them has a suffix.
 */
export function codeMatcher(known: string[]): (ticker: string) => string {
  const exact = new Set(known)
  const byCode = soleMatcher(known, baseOf)
  const byClass = soleMatcher(known, classed)
  return (ticker) => {
    if (exact.has(ticker)) return ticker
    const match = /^\d/.test(ticker) ? byCode(baseOf(ticker)) : undefined
    return match && (match === baseOf(match) || ticker === baseOf(ticker))
      ? match
      : (byClass(classed(ticker)) ?? ticker)
  }
}

/** Returns a function that finds the one stock that news under another name must be about: by ticker, or by company. */
export function nameMatcher(
  stocks: { ticker: string; company: string | null }[]
): (name: string) => string | undefined {
  const byBase = soleMatcher(stocks, ({ ticker }) => baseOf(ticker))
  const byClass = soleMatcher(stocks, ({ ticker }) => classed(ticker))
  const byCompany = soleMatcher(stocks, ({ company }) => companyKey(company ?? ''))
  return (name) => (byBase(name) ?? byClass(classed(name)) ?? byCompany(companyKey(name)))?.ticker
}
