import names from '@resources/columns.json'

export type Field = keyof typeof names
/** Where each recognised field stands in a row. */
export type Columns = Partial<Record<Field, number>>

const normalised = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
const KNOWN = Object.entries(names).map(([field, headings]) => [field as Field, headings.map(normalised)] as const)

/** A field takes the earliest of its names that the header has. A column goes to the first field that wants it. */
export function matchColumns(header: string[]): Columns {
  const unclaimed = header.map(normalised)
  const columns: Columns = {}
  for (const [field, headings] of KNOWN) {
    const heading = headings.find((candidate) => unclaimed.includes(candidate))
    if (heading === undefined) continue
    const index = unclaimed.indexOf(heading)
    columns[field] = index
    unclaimed[index] = ''
  }
  return columns
}

export type TableKind = 'news' | 'prices' | 'prior' | 'stocks'

export function kindOf(columns: Columns): TableKind | undefined {
  const has = (...fields: Field[]) => fields.some((field) => field in columns)
  const dated = has('date', 'published', 'time')
  if (dated && has('headline')) return 'news'
  if (dated && has('close', 'adjClose')) return 'prices'
  if (has('source') && has('target') && has('belief')) return 'prior'
  if (!dated && has('ticker') && has('sector', 'company', 'marketValue')) return 'stocks'
}
