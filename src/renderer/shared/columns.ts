import { isNil, partition } from 'es-toolkit'
import type { Edge } from '@contract/graphs'
import { counted } from '@contract/wording'

export interface Column<Row> {
  title: string
  /** Shown on hover: what the figure means, and the paper's symbol for it. */
  hint?: string
  /** What the column sorts by, and shows unless `text` is given. */
  value: (row: Row) => string | number | boolean | null | undefined
  /** What the column shows, and so what its CSV holds. */
  text?: (row: Row) => string
  /** The width that it would like. It gets more if its tickers or figures need more. */
  width?: number
  numeric?: boolean
  /** Its name in a `Sort`, if not its title. A paged table can be sorted only by columns that have one. */
  key?: string
}

export interface Sort<Key extends string = string> {
  by: Key
  descending: boolean
}

export const keyOf = <Row>({ key, title }: Column<Row>): string => key ?? title

export const textOf = <Row>({ text, value }: Column<Row>, row: Row): string => text?.(row) ?? String(value(row) ?? '')

const alphabet = new Intl.Collator()

/** Rows without a value come last, whichever way the rest run. */
export function sortRows<Row>(rows: Row[], { value }: Column<Row>, descending: boolean): Row[] {
  const [blank, filled] = partition(rows, (row) => isNil(value(row)) || Number.isNaN(value(row)))
  const compare = (a: unknown, b: unknown) =>
    typeof a === 'string' && typeof b === 'string' ? alphabet.compare(a, b) : Number(a) - Number(b)
  return [...filled.sort((a, b) => (descending ? -1 : 1) * compare(value(a), value(b))), ...blank]
}

export function figure<Row>(
  title: string,
  value: (row: Row) => number | null | undefined,
  format: (value: number) => string,
  extra: Pick<Column<Row>, 'hint' | 'width' | 'key'> = {}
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
