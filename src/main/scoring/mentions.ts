import { dropRightWhile, mapValues } from 'es-toolkit'
import { folded } from '@contract/folding'
import nameWords from '@resources/name-words.json'

const lists = mapValues(nameWords, (words) => new Set(words.split(' ')))

/** Shorter words are too often something else: the s of a possessive, or IT. */
const SHORTEST_NAME = 3

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
const isDistinctive = (word: string): boolean =>
  word.length >= SHORTEST_NAME && !Object.values(lists).some((list) => list.has(folded(word)))

/** Without its article and its legal form. In a name such as A. O. Smith, the A is an initial. */
function coreOf(company: string): string[] {
  const words = wordsIn(company.replace(/\(the\)|, the$|\bclass \w$|\b(s\.a|n\.v|s\.p\.a|l\.p|a\/s)\.?$/gi, ''))
  const hasArticle = words.length > 1 && lists.articles.has(folded(words[0])) && !/^\w\./.test(company)
  const [first, ...rest] = words.slice(Number(hasArticle))
  return first ? [first, ...dropRightWhile(rest, (word) => lists.legal.has(folded(word)))] : []
}

/** Returns a function that says whether a headline names a stock. Without a company's name, `stock` is the ticker. */
export function mentionFinder(stock: string, ticker: string): (headline: string) => boolean {
  const symbol = wordsIn(ticker).at(0) ?? ''
  const isTicker = ticker === ticker.toUpperCase() && !ticker.includes(' ')
  const core = stock === ticker && isTicker ? [] : coreOf(stock)

  // In any case: the name's first two words, its first if that is distinctive, and a long ticker that stands for a name.
  const phrases = [
    core.length > 1 && (isDistinctive(core[1]) || core[1].length > SHORTEST_NAME ? core.slice(0, 2) : core).join(' '),
    core.length > 0 && isDistinctive(core[0]) && core[0],
    isTicker && symbol.length > SHORTEST_NAME && isDistinctive(symbol) && symbol
  ].flatMap((phrase) => (phrase ? ` ${folded(phrase)} ` : []))
  // Only as written: Target, the Disney of Walt Disney, and the ticker ALL.
  const spellings = [
    ...(core.length === 1 ? core : core.slice(1).filter(isDistinctive)),
    ...(isTicker ? [symbol] : [])
  ].filter((word) => word.length > 1)
  const amongCapitals = spellings.filter((word) => isDistinctive(word) || core.includes(word))
  // $A, (A) and (NYSE: A).
  const tagged = isTicker && symbol ? new RegExp(`\\$ ?${symbol}\\b|\\((\\w+: ?)?${symbol}[.)]`, 'i') : undefined

  return (headline) => {
    const words = wordsIn(headline)
    const plain = ` ${folded(words.join(' '))} `
    return (
      phrases.some((phrase) => plain.includes(phrase)) ||
      (headline === headline.toUpperCase() ? amongCapitals : spellings).some((word) => words.includes(word)) ||
      Boolean(tagged?.test(headline))
    )
  }
}
