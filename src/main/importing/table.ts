import { basename, parse } from 'node:path'
import { maxBy, pickBy } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { ImportOptions, Spellings } from '@contract/imports'
import { DATE_FIELDS, normalised, Vocabulary, type Columns, type Field } from './columns'
import { readingsOf } from './formats'
import { isBlank, textOf, type Cell, type Line, type Sheet } from './formats/sheet'
import { findLayout, type Block, type Layout } from './layout'
import type { Notes } from './notes'
import type { Source } from './source'
import { looksLikeDate } from './stamps'
import { looksLikeTicker } from './tickers'
import { habitsOf, type Habits } from './vendors'

/** The apostrophe that an export puts before text that a spreadsheet would run. */
const FORMULA_GUARD = /^'(?=[=+\-@])/
/** How a file makes a spreadsheet keep leading zeros. */
const TEXT_FORMULA = /^="(.*)"$/
const CORPORATE_ACTION = /^[\d.,:/ ]+(dividend|stock splits?)$/i
const FIGURE = /^\W*[\d\s.,']+\W*$/
const SUMMARY = /^(grand )?(totals?|sum|average|mean|count|m(in|ax)(imum)?|summe|gesamt|[合总][计計])\W*$/i

/** SUM and MAX are tickers too, and a statement that lacks a cell is to be refused, not skipped. */
function isRemarkInPrior(cells: Cell[], columns: Columns): boolean {
  const [source, target, belief] = [columns.source, columns.target, columns.belief].map((at) => textOf(cells[at ?? -1]))
  const [first, ...others] = cells.map(textOf).filter(Boolean)
  if (first.startsWith('#') && first === textOf(cells[0]) && !/^#(\d*$|N\/A|[A-Z]+[!?])/.test(first)) return true
  if (/\p{L}/u.test(belief)) return false
  const hasOnlyFigures = others.every((text) => !/\p{L}/u.test(text))
  if (hasOnlyFigures && (SUMMARY.test(first) || !(source + target))) return true
  return /\p{L}:? \S/u.test(first) && !looksLikeTicker(first) && (!others.length || /^source\b/i.test(first))
}

/** The widest row of words with as many cells as the next. Decimal commas divide rows of figures, but no header. */
function headerWidth({ head }: Sheet): number {
  const rows = head.map(({ cells }) => cells).filter((cells) => !isBlank(cells))
  const widths = rows.map((cells, at) =>
    cells.length === (rows.at(at + 1) ?? cells).length
      ? cells.filter((cell) => /^\P{N}*\p{L}/u.test(textOf(cell))).length
      : 0
  )
  return Math.max(0, ...widths)
}

/** One stock's part of a line. */
export class Row {
  constructor(
    readonly table: Table,
    readonly block: Block,
    readonly line: number,
    private readonly cells: Cell[]
  ) {}

  /** Empty where the table has no such column. */
  cell(field: Field): Cell {
    return this.cells[this.block.columns[field] ?? -1] ?? ''
  }

  text(field: Field): string {
    const text = textOf(this.cell(field))
    return text[0] === "'" || text[0] === '=' ? text.replace(TEXT_FORMULA, '$1').replace(FORMULA_GUARD, '') : text
  }

  heading(field: Field): string {
    return this.table.layout.header[this.block.columns[field] ?? -1] ?? ''
  }

  get place(): string {
    return this.table.placeOf(this.line)
  }

  error(code: string, problem: string, option?: string): UserError {
    return new UserError(code, `${this.table.placeOf(this.line, this.table.file)}: ${problem}`, option)
  }
}

/** A sheet whose header is understood. */
export class Table {
  readonly habits: Habits
  /** Those of the first block. */
  readonly columns: Columns
  /** The same for all tables with these headings. */
  readonly signature: string
  /** The user's answers, given now or remembered for this header. */
  answers: Spellings = {}

  constructor(
    readonly file: string,
    readonly sheet: Sheet,
    readonly layout: Layout,
    /** Whether the file holds other tables too. */
    readonly shared: boolean
  ) {
    this.habits = habitsOf(layout.header)
    this.columns = layout.blocks[0].columns
    this.signature = layout.assumed ? 'wide' : [...new Set(layout.header.map(normalised))].join()
  }

  placeOf(line: number, file = basename(this.file)): string {
    return `${file}, ${this.shared ? `${this.sheet.name}, ` : ''}${this.sheet.unit} ${line}`
  }

  /** Visits the rows in order until the visitor returns something, and returns that. */
  find<Found>(
    visit: (row: Row) => Found | undefined,
    onLine?: (line: Line, share: number, isRemark: boolean) => void
  ): Found | undefined {
    const { header, headerEnd, blocks } = this.layout
    const needed = blocks.reduce((most, { columns }) => Math.max(most, ...Object.values(columns)), 0) + 1
    let found: Found | undefined
    let last: { line: Line; isRemark: boolean } | undefined
    this.sheet.scan((line, share) => {
      const { number, cells } = line
      if (number <= headerEnd || isBlank(cells)) return false
      if (cells.every((cell, at) => cell === header[at]))
        return this.checkRepeat(last?.isRemark ? last.line : undefined)
      const isRemark = this.isRemark(line)
      if (!isRemark && last && this.hasMergedIndex && !textOf(cells[0])) cells[0] = last.line.cells[0]
      last = { line, isRemark }
      onLine?.(line, share, isRemark)
      if (isRemark) return false
      if (this.sheet.delimiter) this.checkShape(line, needed)
      return blocks.some((block) => (found = visit(new Row(this, block, number, cells))) !== undefined)
    })
    return found
  }

  /** Visits every row, and notes the lines that are not data. */
  read(visit: (row: Row) => void, notes: Notes, onShare?: (share: number) => void): void {
    this.find(
      (row) => void visit(row),
      ({ number }, share, isRemark) => {
        if (isRemark) notes.add('Lines skipped as remarks or totals', this.placeOf(number))
        if (number % 4096 === 0) onShare?.(share)
      }
    )
  }

  /** pandas merges a workbook's repeated dates or tickers into one cell. */
  private get hasMergedIndex(): boolean {
    const { ticker = -1, date = -1 } = this.columns
    return /\.xls.$/i.test(this.file) && this.layout.kind === 'prices' && ticker + date === 1
  }

  /** A header may come again where files were joined, but not under another stock's title. */
  private checkRepeat(title: Line | undefined): false {
    const text = textOf(title?.cells[0])
    const isKnown = this.sheet.head.some(
      ({ number, cells }) => number <= this.layout.headerEnd && textOf(cells[0]) === text
    )
    if (!title || 'ticker' in this.columns || isKnown || !looksLikeTicker(text)) return false
    const remedy = 'Give each stock a file or tab of its own, or add a ticker column.'
    throw new UserError(
      'stacked',
      `${this.placeOf(title.number, this.file)}: a table for ${text} begins under the first one. ${remedy}`
    )
  }

  /** A footer: words with no figure, or a row of totals. Or a dividend listed among the prices. */
  private isRemark({ cells, broken }: Line): boolean {
    if (this.sheet.unit === 'record' || broken) return false
    if (this.layout.kind === 'prior') return isRemarkInPrior(cells, this.columns)
    const first = textOf(cells[0])
    if (this.layout.kind === 'prices' && CORPORATE_ACTION.test(textOf(cells[1]))) return true
    const dated = DATE_FIELDS.some((field) => looksLikeDate(textOf(cells[this.columns[field] ?? -1]), true))
    if (dated || !/\p{L}{3}/u.test(first)) return false
    const isProse = /\p{L}{3}:? \S/u.test(first) || this.columns.date === 0
    if (this.layout.kind === 'prices' && isProse && !cells.some((cell) => FIGURE.test(textOf(cell)))) return true
    return (
      this.layout.kind !== 'stocks' && (SUMMARY.test(first) || /^(#|source\b)/i.test(first) || isBlank(cells.slice(1)))
    )
  }

  private checkShape({ number, cells, broken }: Line, needed: number): void {
    const { header, kind } = this.layout
    const mismatches =
      (cells.length < needed && kind !== 'prior') ||
      (cells.length > header.length && !isBlank(cells.slice(header.length)))
    if (!broken && !mismatches) return
    const problem = broken
      ? 'a quotation mark is not closed. Mend that line.'
      : `it has ${cells.length} cells where the header has ${header.length}. Mend or remove that line.`
    throw new UserError('malformed', `${this.placeOf(number, this.file)}: ${problem}`)
  }
}

/** Turns files into tables, with what the user says now and what they said before of the same headers. */
export class TableReader {
  private readonly vocabulary: Vocabulary

  constructor(
    private readonly options: ImportOptions,
    private readonly remembered: (signature: string) => Spellings = () => ({})
  ) {
    this.vocabulary = new Vocabulary(options.columns)
  }

  /** Where no header is understood there are no tables, and `sheet` is the likeliest reading, to show the user. */
  async open(source: Source): Promise<{ tables: Table[]; sheet?: Sheet }> {
    const unread: Sheet[] = []
    for (const sheets of await readingsOf(source, this.options.encoding)) {
      const found = sheets.flatMap((sheet) => {
        const title = sheets.length > 1 ? (sheet.name ?? '') : parse(source.path).name
        const layout = findLayout(sheet.head, this.vocabulary, title)
        return layout ? { sheet, layout } : []
      })
      const tables = found.map(({ sheet, layout }) => new Table(source.path, sheet, layout, found.length > 1))
      const { dateOrder, decimal, timezone, clock, assign } = this.options
      const stated = pickBy({ dateOrder, decimal, timezone, clock, assign }, Boolean)
      for (const table of tables) table.answers = { ...this.remembered(table.signature), ...stated }
      if (tables.length) return { tables }
      unread.push(...sheets)
    }
    return { tables: [], sheet: maxBy(unread, headerWidth) }
  }
}
