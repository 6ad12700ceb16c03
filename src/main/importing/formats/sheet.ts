/** A number is one that the format itself typed. A list is a JSON array of words or tickers. */
export type Cell = string | number | string[]

export interface Line {
  /** Counted from 1. */
  number: number
  cells: Cell[]
  /** Whether a quotation mark in it is never closed. */
  broken?: boolean
}

/** Rows of cells, whatever the format, before anything is known of their meaning. */
export interface Sheet {
  /** A workbook's tab, or the key of a JSON list, where the file has several. */
  name?: string
  /** Where the file names one stock apart from its rows. */
  ticker?: string
  delimiter?: string
  /** The day from which a workbook counts, where that is not the usual one. */
  dayZero?: number
  /** What the format calls a row, for messages. */
  unit: 'line' | 'row' | 'record'
  /** The first rows, among which the header is. */
  head: Line[]
  /** Visits every row until the visitor returns true. `share` is how much of the sheet has been passed. */
  scan(visit: (line: Line, share: number) => boolean): void
}

export const HEAD_ROWS = 100

export const textOf = (cell: Cell | undefined): string =>
  typeof cell === 'string' ? cell.trim() : Array.isArray(cell) ? cell.join(' ') : String(cell ?? '')

export const isBlank = (cells: Cell[]): boolean => cells.every((cell) => !textOf(cell))

/** A moment with no zone. Workbooks and Parquet files keep their wall-clock times as if they were UTC. */
function wallClock(date: Date): string {
  const text = new Date(Math.round(date.getTime() / 1000) * 1000).toISOString().slice(0, 19)
  // A workbook's cell with a time alone lies on the day from which it counts.
  return /^(1899-12-|1904-01-01)/.test(text) ? text.slice(11) : text.replace('T00:00:00', '')
}

export function toCell(value: unknown): Cell {
  if (typeof value === 'string') return value
  if (typeof value === 'number') return Number.isNaN(value) ? '' : value
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '#VALUE!' : wallClock(value)
  if (Array.isArray(value)) return value.flatMap((item) => (typeof item === 'object' ? [] : String(item)))
  return ''
}

/** A sheet whose rows are made on demand. */
export function sheetOf(
  count: number,
  lineAt: (index: number) => Line,
  facts: Pick<Sheet, 'name' | 'unit' | 'dayZero'>
): Sheet {
  return {
    ...facts,
    head: Array.from({ length: Math.min(count, HEAD_ROWS) }, (_, index) => lineAt(index)),
    scan(visit) {
      for (let index = 0; index < count; index++) if (visit(lineAt(index), index / count)) return
    }
  }
}
