import vendors from '@resources/vendors.json'
import { hasCompanyEnding } from '../market/names'
import type { Vocabulary } from './columns'
import { looksLikeTicker } from './tickers'

const MEASURES = new Set(vendors.measureWords.split(' '))
/** A day's prices lie within this ratio of one another. */
const DAY_RANGE = 1.25

/** Whether the heading of a column of prices is a name such as "Acme Foods", and no ticker or measure. */
export function looksLikeCompany(heading: string, vocabulary: Vocabulary): boolean {
  if (looksLikeTicker(heading) || !/^[\p{Lu}\p{Lo}\d]|^\p{Ll}+\p{Lu}/u.test(heading) || /[%_]/.test(heading))
    return false
  const words = heading.toLowerCase().split(/[\s.()]+/)
  const isMeasure = (word: string) => MEASURES.has(word) || vocabulary.fieldOf(word)
  return /\p{L}/u.test(heading) && (hasCompanyEnding(heading) || !words.some(isMeasure))
}

/** Whether columns under unknown words hold one stock's open, high, low and close: one is always on top, and one below. */
export function isCandle(header: string[], columns: number[], data: string[][]): boolean {
  const worded = columns.filter((at) => !looksLikeTicker(header[at]) && !hasCompanyEnding(header[at])).slice(0, 4)
  const rows = data.map((row) =>
    worded.map((at) => Number((row[at] ?? '').replace(/[.,](?=.*[.,])/g, '').replace(',', '.')))
  )
  const isAlways = (extreme: (...values: number[]) => number) =>
    worded.some((_, at) => rows.every((row) => row[at] === extreme(...row)))
  const areClose = rows.every((row) => Math.max(...row) < DAY_RANGE * Math.min(...row))
  return worded.length === 4 && areClose && isAlways(Math.max) && isAlways(Math.min)
}
