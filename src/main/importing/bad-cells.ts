import { UserError } from '@contract/errors'
import type { Field } from './columns'
import type { Notes } from './notes'
import { numberReader } from './numbers'
import type { Row, Table } from './table'

export type NumberReader = ReturnType<typeof numberReader>

const CELL_FAULTS = ['bad-number', 'bad-date', 'bad-ticker']
const FEW = 0.2

/** Lets a table's reading go on past a few cells that cannot be read. Many in one column mean that it is misread. */
export class BadCells {
  private readonly columns = new Map<string, { first: UserError; count: number }>()

  constructor(private readonly notes: Notes) {}

  /** Notes an error that is about one cell, and throws any other. */
  skip(error: unknown, row: Row, column: string, skipped: 'Values' | 'Rows'): void {
    if (!(error instanceof UserError) || error.option || !CELL_FAULTS.includes(error.code)) throw error
    const { first, count } = this.columns.get(column) ?? { first: error, count: 0 }
    this.columns.set(column, { first, count: count + 1 })
    const problem = error.message
      .replace(row.table.placeOf(row.line, row.table.file), row.place)
      .replace(/\. [^.]*\.$/, '')
    this.notes.add(`${skipped} skipped as unreadable`, problem)
  }

  /** A value that cannot be read is missing. */
  numberReader(table: Table, fields: Field[]): NumberReader {
    const numberOf = numberReader(table, fields)
    return (row, field) => {
      try {
        return numberOf(row, field)
      } catch (error) {
        this.skip(error, row, field, 'Values')
        return NaN
      }
    }
  }

  /** An `optional` column that is mostly unreadable holds something else than its heading suggests. */
  requireFew(rows: number, optional: readonly string[]): void {
    for (const [column, { first, count }] of this.columns)
      if (!optional.includes(column) && (count > 1 ? count > FEW * rows : rows <= 2)) throw first
  }
}
