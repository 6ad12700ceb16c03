import { memoize } from 'es-toolkit'
import names from '@resources/columns.json'

export type Field = keyof typeof names
/** Where each recognised field stands in a row. */
export type Columns = Partial<Record<Field, number>>

const BRACKETED = /\s*[([]([^()[\]]*)[)\]]\s*$/

/** Case, accents, spaces and punctuation do not make another heading. */
export const normalised = (heading: string): string =>
  heading
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')

/** A single letter keeps its case: Polygon has T for the ticker and t for the time. */
export const headingKey = (heading: string): string => (heading.length === 1 ? heading : normalised(heading))

/** What a heading ends with in brackets, such as a unit or a zone. */
export const unitOf = (heading: string): string => BRACKETED.exec(heading.normalize('NFKC'))?.[1] ?? ''

const KNOWN = Object.entries(names).map(([field, headings]) => [field as Field, headings.map(normalised)] as const)

/** The fields that a heading may stand for, each with a rank: the lower, the surer. */
function claimsOf(heading: string): [Field, number][] {
  const bare = heading
    .normalize('NFKC')
    .replace(BRACKETED, '')
    .replace(/^\d\. /, '')
  for (const spelling of [normalised(heading), normalised(bare)]) {
    const claims = KNOWN.filter(([, known]) => known.includes(spelling))
    if (claims.length) return claims.map(([field, known]) => [field, known.indexOf(spelling)])
  }
  return []
}

/** Knows the table of names, and what the user has said of particular headings. */
export class Vocabulary {
  readonly claims: (heading: string) => [Field, number][]

  constructor(private readonly chosen: Record<string, Field | 'ignore'> = {}) {
    const stated = new Map(Object.entries(chosen).map(([heading, field]) => [headingKey(heading), field]))
    const statedFor = (heading: string) =>
      stated.get(headingKey(heading)) ?? stated.get(heading.toLowerCase()) ?? stated.get(heading.toUpperCase())
    this.claims = memoize((heading: string): [Field, number][] => {
      const field = statedFor(heading)
      return field === undefined ? claimsOf(heading) : field === 'ignore' ? [] : [[field, -1]]
    })
    this.ignores = (heading) => statedFor(heading) === 'ignore'
  }

  /** With a vendor's own headings, where the user has said nothing else. */
  with(columns: Record<string, Field>): Vocabulary {
    return new Vocabulary({ ...columns, ...this.chosen })
  }

  readonly ignores: (heading: string) => boolean

  fieldOf(heading: string): Field | undefined {
    return this.claims(heading).at(0)?.[0]
  }

  /** Among the given columns, a field takes its surest heading. A column goes to the first field that wants it. */
  match(header: string[], among: number[]): Columns {
    const claims = among.flatMap((column) =>
      this.claims(header[column]).map(([field, rank]) => ({ field, rank, column }))
    )
    const byField = Map.groupBy(claims, ({ field }) => field)
    const columns: Columns = {}
    for (const [field] of KNOWN) {
      const free = byField.get(field)?.filter(({ column }) => !Object.values(columns).includes(column))
      if (free?.length) columns[field] = free.sort((a, b) => a.rank - b.rank)[0].column
    }
    return columns
  }
}

export type TableKind = 'news' | 'prices' | 'prior' | 'stocks'

export const DATE_FIELDS = ['date', 'published', 'time'] as const

export function kindOf(columns: Columns): TableKind | undefined {
  const has = (...fields: Field[]) => fields.some((field) => field in columns)
  const dated = has(...DATE_FIELDS)
  if ((dated || has('updated')) && has('headline')) return 'news'
  if (dated && has('close', 'adjClose')) return 'prices'
  if (has('source') && has('target') && has('belief')) return 'prior'
  if (has('ticker') && has('sector', 'company', 'marketValue', 'exchange', 'kind')) return 'stocks'
}
