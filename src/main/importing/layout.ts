import { maxBy, pick, range } from 'es-toolkit'
import { PRICE_FIELDS } from '../market/bars'
import { hasCompanyEnding } from '../market/names'
import { DATE_FIELDS, kindOf, type Columns, type Field, type TableKind, type Vocabulary } from './columns'
import { isCandle, looksLikeCompany } from './company-headings'
import { isBlank, textOf, type Line } from './formats/sheet'
import { isMissing } from './number-text'
import { looksLikeDate } from './stamps'
import { isDriver, looksLikeTicker, tickerInTitle, withoutNoise } from './tickers'
import { habitsOf } from './vendors'

/** The columns of one stock, or of all the stocks of a long table. */
export interface Block {
  ticker?: string
  /** Where its heading is a company's name. */
  company?: string
  columns: Columns
}

export interface Layout {
  kind: TableKind
  /** The row that names the fields. */
  header: string[]
  /** The number of the last line before the data. */
  headerEnd: number
  blocks: Block[]
  /** In a table with one column a stock, what its values were taken for. */
  assumed?: Field
}

/** How many rows above or below the fields' row may hold the tickers. */
const REACH = 3
/** How far down a vendor's own header may lie. */
const VENDOR_ROWS = 10

const isPrice = (field?: Field): boolean => PRICE_FIELDS.some((each) => each === field)
const isDate = (field?: Field): boolean => DATE_FIELDS.some((each) => each === field)
const dates = (columns: Columns): Columns => pick(columns, DATE_FIELDS)

/** One row taken for the header, with the rows around it. */
interface Candidate {
  header: string[]
  above: string[][]
  /** The rows between the header and the first that has a date. */
  below: string[][]
  data: string[][]
}

/** `('Close', 'ACME')`, `ACME.Close` or `Close_ACME`, as the field's heading and the ticker. */
function splitHeading(heading: string, vocabulary: Vocabulary): [string, string] | undefined {
  const pair = /^\(['"](.*)['"], ['"](.*)['"]\)$/.exec(heading)
  const cuts = pair
    ? [[pair[1], pair[2]]]
    : [...heading.matchAll(/[ ._]/g)].map(({ index }) => [heading.slice(0, index), heading.slice(index + 1)])
  return cuts
    .flatMap(([left, right]): [string, string][] => [
      [left, right],
      [right, left]
    ])
    .find(([field, ticker]) => {
      const known = vocabulary.fieldOf(field)
      return pair && !ticker ? isDate(known) : isPrice(known) && looksLikeTicker(ticker.toUpperCase())
    })
}

/** Headings that hold both field and ticker become two header rows. */
function unfolded(candidate: Candidate, vocabulary: Vocabulary): Candidate {
  const fields = candidate.header.map((heading) => vocabulary.fieldOf(heading))
  if (fields.some((field) => field === 'close' || field === 'adjClose' || field === 'headline')) return candidate
  const parts = candidate.header.map((heading) => splitHeading(heading, vocabulary))
  if (!parts.some(Boolean)) return candidate
  return {
    ...candidate,
    header: candidate.header.map((heading, column) => parts[column]?.[0] ?? heading),
    below: [parts.map((part, column) => part?.[1] ?? (column ? '' : 'Ticker'))]
  }
}

/** A workbook's merged cell gives its field once, over the columns of several tickers. */
function withFieldsFilled(candidate: Candidate, vocabulary: Vocabulary): Candidate {
  const header = [...candidate.header]
  const [tickers = []] = candidate.below
  for (const at of range(1, Math.max(1, tickers.length)))
    if (!header[at] && tickers[at] && isPrice(vocabulary.fieldOf(header[at - 1] ?? ''))) header[at] = header[at - 1]
  return { ...candidate, header }
}

/** pandas names its index in a row of its own, or not at all. */
function withDateNamed(candidate: Candidate, vocabulary: Vocabulary): Candidate {
  const { header, above, below, data } = candidate
  const [first = []] = data
  const named = (row: string[]) => row.findIndex((heading) => isDate(vocabulary.fieldOf(heading)))
  // DAY and TIME are tickers too.
  const isTicker = !header[0] && looksLikeDate(first[0] ?? '') && /^[\d.,]{1,7}$/.test(first[named(header)] ?? '')
  if ((named(header) >= 0 && !isTicker) || !first.length) return candidate
  const unnamed = [...first.keys()].find(
    (at) => (!at || /^(__index|index$)/.test(header[at])) && looksLikeDate(first[at], !at && !header[at])
  )
  const column = [...below, ...above.slice(-1)].map(named).find((at) => looksLikeDate(first[at] ?? '', true)) ?? unnamed
  return column === undefined || column >= header.length
    ? candidate
    : { ...candidate, header: header.with(column, 'Date') }
}

/** A ticker is written over each of its columns, or once over the first. A block with no dates shares those to its left. */
function blocksUnder(labels: string[], header: string[], vocabulary: Vocabulary): Block[] | undefined {
  const byTicker = new Map<string, number[]>()
  const dateColumns = [] as number[]
  let ticker = ''
  for (const [column, heading] of header.entries()) {
    const field = vocabulary.fieldOf(heading)
    const label = labels[column] ?? ''
    if (isDate(field)) dateColumns.push(column)
    if (label && (isPrice(field) || !vocabulary.fieldOf(label))) ticker = label
    if (!isPrice(field)) continue
    const own = byTicker.get(ticker) ?? []
    if (!ticker || own.some((other) => header[other] === heading)) return
    byTicker.set(ticker, [...own, column])
  }
  const tickers = [...byTicker.keys()]
  if (2 * tickers.filter((each) => vocabulary.fieldOf(each) || looksLikeDate(each)).length > tickers.length) return
  return [...byTicker].map(([ticker, own]) => {
    const nearest = dateColumns.findLast((column) => column < own[0]) ?? dateColumns.at(0)
    return { ticker, columns: vocabulary.match(header, nearest === undefined ? own : [nearest, ...own]) }
  })
}

function namedBlocks({ header, above, below }: Candidate, vocabulary: Vocabulary): Block[] | undefined {
  const columns = vocabulary.match(header, range(header.length))
  if (kindOf(columns) !== 'prices' || 'ticker' in columns) return [{ columns }]
  const closing = header[(columns.close ?? columns.adjClose) as number]
  const repeats = header.indexOf(closing) !== header.lastIndexOf(closing)
  const rows = [...below, ...above.slice(-REACH).reverse()]
  const labelled = rows.filter((row) => vocabulary.fieldOf(row[0]) === 'ticker')
  const readings = [...labelled, ...(repeats ? rows : [])].flatMap((row) => {
    const blocks = blocksUnder(row, header, vocabulary)
    return blocks ? [blocks] : []
  })
  // A row of company names may lie beside the row of tickers.
  const blocks = readings.find((each) => each.every(({ ticker = '' }) => looksLikeTicker(ticker))) ?? readings.at(0)
  return blocks ?? (repeats ? undefined : [{ columns, ticker: tickerInTitle(above) }])
}

const mayBePrice = (text: string): boolean => isMissing(text) || (/\d/.test(text) && !/\p{L}{4}|\d-\d/u.test(text))

/** A date, and then one column of numbers for each stock. */
function wideBlocks({ header, data }: Candidate, vocabulary: Vocabulary, field: Field): Block[] | undefined {
  const dated = header.findIndex((heading) => isDate(vocabulary.fieldOf(heading)))
  if (dated < 0 || !data.length) return
  const others = range(header.length).filter(
    (at) =>
      at !== dated &&
      header[at] &&
      !vocabulary.ignores(header[at]) &&
      !/^(Average|Mean|Total|Sum)$/.test(header[at]) &&
      data.some((row) => mayBePrice(row[at] ?? ''))
  )
  // LOW and OPEN are tickers too.
  const shouts = (heading: string) => heading === heading.toUpperCase()
  const fields = others.filter((at) => vocabulary.fieldOf(header[at]) && (!shouts(header[at]) || shouts(header[dated])))
  const isCompany = (at: number) => looksLikeCompany(header[at], vocabulary)
  const isStock = (at: number) => looksLikeTicker(header[at].toUpperCase()) || isCompany(at)
  if (
    !others.length ||
    header.some((heading) => vocabulary.fieldOf(heading) === 'ticker' && !shouts(heading)) ||
    fields.length > Math.max(others.length > 2 ? 1 : 0, others.length / 10) ||
    !others.every(isStock) ||
    isCandle(header, others, data)
  )
    return
  // A lone column in small letters is more likely some other measure.
  if (
    others.length === 1 &&
    !shouts(header[others[0]]) &&
    !hasCompanyEnding(header[others[0]]) &&
    !isDriver(header[others[0]])
  )
    return
  const columns = dates(vocabulary.match(header, [dated]))
  return others.map((at) => ({
    ticker: header[at],
    company: isCompany(at) ? header[at] : undefined,
    columns: { ...columns, [field]: at }
  }))
}

/**
 * Finds the header among a sheet's first rows. `title` is the name of the file or tab, which says what a table of one
 * column a stock holds.
 */
export function findLayout(head: Line[], general: Vocabulary, title: string): Layout | undefined {
  const lines = head.filter(({ cells }) => !isBlank(cells))
  const rows = lines.map(({ cells }) => cells.map(textOf))
  const ownColumns = rows
    .slice(0, VENDOR_ROWS)
    .map((row) => habitsOf(row).columns)
    .find(Boolean)
  const vocabulary = ownColumns ? general.with(ownColumns) : general
  const hasDate = (row: string[]) => row.some((cell) => looksLikeDate(cell))
  const isHeading = (row: string[]) =>
    isDate(vocabulary.fieldOf(row[0])) ||
    !row.some((cell) => /^[^\p{L}]*\d[.,]\d/u.test(cell) || looksLikeDate(cell, true))

  function candidateAt(index: number): Candidate & { headerEnd: number } {
    const gap = rows.slice(index + 1, index + 2 + REACH).findIndex((row) => !isHeading(row))
    const start = index + 1 + Math.max(0, gap)
    const found = {
      header: rows[index],
      above: rows.slice(0, index),
      below: rows.slice(index + 1, start),
      data: rows.slice(start)
    }
    return {
      ...withDateNamed(withFieldsFilled(unfolded(found, vocabulary), vocabulary), vocabulary),
      headerEnd: lines[start - 1].number
    }
  }

  // A title or a summary may name a column or two by chance, so the row that names the most is the header.
  const candidates = [...rows.keys()].filter((index) => !hasDate(rows[index]) && isHeading(rows[index]))
  const named = candidates.flatMap((index) => {
    const candidate = candidateAt(index)
    const blocks = namedBlocks(candidate, vocabulary)?.filter(({ columns }) => kindOf(columns))
    const kind = blocks?.length && kindOf(blocks[0].columns)
    if (!kind) return []
    // Only prices come with further header rows. Elsewhere such a row is data, to be read or refused.
    const isLong = kind !== 'prices' || 'ticker' in blocks[0].columns
    return { kind, header: candidate.header, blocks, headerEnd: isLong ? lines[index].number : candidate.headerEnd }
  })
  const best = maxBy(named, ({ blocks }) => Object.keys(blocks[0].columns).length * blocks.length)
  if (best) return best

  if (/(^|[ _-])returns$/i.test(title)) return
  const assumed =
    [withoutNoise(title), title]
      .flatMap((words) => [words, words.split(/[ _-]/).at(-1) ?? ''])
      .map((words) => vocabulary.fieldOf(words.replace(/s$/i, '')))
      .find(isPrice) ?? 'close'
  const wide = candidates.flatMap((index) => {
    const candidate = candidateAt(index)
    const blocks = wideBlocks(candidate, vocabulary, assumed)
    const namesDate = rows[index].some((heading) => isDate(vocabulary.fieldOf(heading)))
    return blocks ? { ...candidate, blocks, stocks: new Set(blocks.map(({ ticker }) => ticker)).size, namesDate } : []
  })
  // A title such as "Currency, USD" also looks like a row of tickers.
  const found = maxBy(wide, ({ stocks, namesDate }) => 2 * stocks + Number(namesDate))
  return found && { kind: 'prices', ...pick(found, ['header', 'blocks', 'headerEnd']), assumed }
}
