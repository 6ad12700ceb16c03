import Papa from 'papaparse'
import { UserError } from '@contract/errors'
import { kindOf, matchColumns, type Columns, type Field, type TableKind } from './columns'
import { readText } from './files'

const DELIMITERS = [',', ';', '\t', '|']
const HEADER_SEARCH = { rows: 30, characters: 65_536 }

/** The apostrophe that an export puts before text that a spreadsheet would run. */
const FORMULA_GUARD = /^'(?=[=+\-@])/

export class Row {
  constructor(
    private readonly table: Pick<Table, 'file' | 'columns'>,
    readonly line: number,
    private readonly cells: string[]
  ) {}

  /** Empty where the table has no such column. */
  text(field: Field): string {
    const column = this.table.columns[field]
    return column === undefined ? '' : (this.cells[column] ?? '').trim().replace(FORMULA_GUARD, '')
  }

  error(code: string, problem: string, option?: string): UserError {
    return new UserError(code, `${this.table.file}, line ${this.line}: ${problem}`, option)
  }
}

/** Any file of records, whatever its format. Rows are parsed anew on each pass, so a large file is held only as text. */
export interface Table {
  file: string
  kind: TableKind
  header: string[]
  columns: Columns
  delimiter?: string
  /** Visits the rows in order until the visitor returns something, and returns that. */
  scan<Found>(visit: (row: Row) => Found | undefined): Found | undefined
}

function describe(file: string, header: string[]): Omit<Table, 'scan'> | undefined {
  const columns = matchColumns(header)
  const kind = kindOf(columns)
  return kind && { file, kind, header, columns }
}

const isBlank = (cells: string[]): boolean => cells.every((cell) => !cell.trim())

function delimitedTable(file: string, text: string, delimiter: string): Table | undefined {
  const start = Papa.parse<string[]>(text.slice(0, HEADER_SEARCH.characters), {
    delimiter,
    preview: HEADER_SEARCH.rows
  })
  // A title above the header may name a column or two by chance, so the row that names the most is the header.
  const [best] = start.data
    .flatMap((cells, index) => [describe(file, cells)].flatMap((table) => (table ? [{ table, index }] : [])))
    .sort((a, b) => Object.keys(b.table.columns).length - Object.keys(a.table.columns).length)
  if (!best) return
  const { table, index: headerIndex } = best
  const { header, columns } = table
  const needed = Math.max(...Object.values(columns)) + 1

  function scan<Found>(visit: (row: Row) => Found | undefined): Found | undefined {
    let [index, line] = [-1, 1]
    let found: Found | undefined
    Papa.parse<string[]>(text, {
      delimiter,
      step({ data: cells, errors }, parser) {
        const row = new Row(table, line++, cells)
        for (const cell of cells) if (cell.includes('\n')) line += cell.split('\n').length - 1
        if (++index <= headerIndex || isBlank(cells) || cells.every((cell, at) => cell === header[at])) return
        if (errors.length) throw row.error('malformed', 'a quotation mark is not closed. Mend that line.')
        if ((cells.length < needed && table.kind !== 'prior') || !isBlank(cells.slice(header.length))) {
          throw row.error(
            'malformed',
            `it has ${cells.length} cells where the header has ${header.length}. Mend or remove that line.`
          )
        }
        found = visit(row)
        if (found !== undefined) parser.abort()
      }
    })
    return found
  }
  return { ...table, delimiter, scan }
}

function cellOf(value: unknown): string {
  // Published corpora hold their text as a list of words.
  if (Array.isArray(value)) return value.map(cellOf).join(' ')
  return typeof value === 'string' || typeof value === 'number' ? String(value) : ''
}

function jsonLinesTable(file: string, text: string): Table | undefined {
  const lines = text.split('\n')
  function recordAt(index: number): Record<string, unknown> {
    try {
      return { ...(JSON.parse(lines[index]) as object) }
    } catch {
      throw new UserError('malformed', `${file}, line ${index + 1}: it is not a JSON object. Mend or remove that line.`)
    }
  }
  const keys = new Set(lines.keys().flatMap((index) => (lines[index].trim() ? Object.keys(recordAt(index)) : [])))
  const table = describe(file, [...keys])
  if (!table) return
  return {
    ...table,
    scan(visit) {
      for (const [index, line] of lines.entries()) {
        if (!line.trim()) continue
        const record = recordAt(index)
        const found = visit(
          new Row(
            table,
            index + 1,
            table.header.map((key) => cellOf(record[key]))
          )
        )
        if (found !== undefined) return found
      }
    }
  }
}

/** Undefined where no row of the file is a header that this program knows. */
export function readTable(file: string, encoding?: string): Table | undefined {
  const text = readText(file, encoding).replace(/\r\n?/g, '\n')
  if (/^\s*\{.*\}\s*(\n|$)/.test(text)) return jsonLinesTable(file, text)
  for (const delimiter of DELIMITERS) {
    const table = delimitedTable(file, text, delimiter)
    if (table) return table
  }
}
