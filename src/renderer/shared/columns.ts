import type { Edge } from '@contract/graphs'
import { counted } from '@contract/wording'

export interface Column<Row> {
  title: string
  /** Shown on hover: what the figure means, and the paper's symbol for it. */
  hint?: string
  /** What the column sorts by, and shows unless `text` is given. */
  value: (row: Row) => string | number | boolean | null | undefined
  text?: (row: Row) => string
  width?: number
  numeric?: boolean
}

export function figure<Row>(
  title: string,
  value: (row: Row) => number | null | undefined,
  format: (value: number) => string,
  extra: Pick<Column<Row>, 'hint' | 'width'> = {}
): Column<Row> {
  const text = (row: Row) => {
    const number = value(row)
    return number === null || number === undefined ? '' : format(number)
  }
  return { title, value, text, numeric: true, ...extra }
}

export const EDGE_COLUMNS: Column<Omit<Edge, 'lag'> & { lag: number | null }>[] = [
  { title: 'Leader', value: ({ source }) => source, hint: 'The source, j' },
  { title: 'Follower', value: ({ target }) => target, hint: 'The target, i' },
  {
    title: 'Leads by',
    value: ({ lag }) => lag,
    text: ({ lag }) => (lag ? counted(lag, 'day') : 'any lag'),
    hint: 'The lag, l'
  }
]
