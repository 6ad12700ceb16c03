import { snakeCase } from 'es-toolkit'
import Papa from 'papaparse'

export type Cell = string | number | boolean | null
export interface CsvTable {
  header: readonly string[]
  rows: Iterable<Cell[]>
}

const ROWS_PER_PIECE = 5000
/** Text that a spreadsheet would run as a formula gets an apostrophe before it. Numbers are left alone. */
const FORMULA = /^[=+\-@\t\r]/

/** The table as CSV text, a piece at a time. A missing number is an empty cell. */
export function* csvPieces({ header, rows }: CsvTable): Generator<string> {
  let piece: Cell[][] = [[...header]]
  const text = () => `${Papa.unparse(piece, { newline: '\n', escapeFormulae: FORMULA })}\n`
  for (const row of rows) {
    if (piece.length === ROWS_PER_PIECE) {
      yield text()
      piece = []
    }
    piece.push(row.map((cell) => (Number.isNaN(cell) ? null : cell)))
  }
  yield text()
}

/** The shortest decimal that reads back as the same float32. */
export function float32(value: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits))
    if (Math.fround(short) === value) return short
  }
  return Number(value.toPrecision(9))
}

/** Records as a table, with names in snake case. An interval becomes two columns. */
export function tableOf(records: object[], keys = Object.keys(records[0] ?? {})): CsvTable {
  const isInterval = (key: string) => key.endsWith('Interval')
  const cellsOf = (record: Record<string, unknown>, key: string) =>
    (isInterval(key) ? (record[key] ?? [null, null]) : [record[key]]) as Cell[]
  return {
    header: keys
      .flatMap((key) => (isInterval(key) ? ['Low', 'High'].map((end) => key.replace('Interval', end)) : key))
      .map(snakeCase),
    rows: records.values().map((record) => keys.flatMap((key) => cellsOf(record as Record<string, unknown>, key)))
  }
}
