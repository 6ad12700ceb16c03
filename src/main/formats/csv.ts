import { range, snakeCase } from 'es-toolkit'
import Papa from 'papaparse'

type Cell = string | number | boolean | null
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

/** The powers of ten that a double holds exactly. */
const POWERS = range(23).map((power) => Number(`1e${power}`))

/** A division by an exact power gives the double nearest to the decimal, in far less time than text does. */
function toDigits(value: number, digits: number): number {
  const scale = POWERS[digits - 1 - Math.floor(Math.log10(Math.abs(value)))]
  return scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits))
}

/** The shortest decimal that reads back as the same float32. */
export function float32(value: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const short = toDigits(value, digits)
    if (Math.fround(short) === value) return short
  }
  return toDigits(value, 9)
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
