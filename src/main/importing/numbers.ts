import { once } from 'es-toolkit'
import type { ImportOptions } from '@contract/datasets'
import type { Field } from './columns'
import type { Row, Table } from './table'

type Decimal = NonNullable<ImportOptions['decimal']>

const MISSING = /^(|-+|null|none|nan|na|n\/a|#n\/a.*)$/i
const PLAIN = /^-?\d+(\.\d+)?$/
const SPELLINGS: Record<Decimal, RegExp> = {
  point: /^[+-]?(\d{1,3}(,\d{2,3})*,\d{3}|\d*)(\.\d*)?(e[+-]?\d+)?$/i,
  comma: /^[+-]?(\d{1,3}(\.\d{3})+|\d*)(,\d*)?(e[+-]?\d+)?$/i
}

/** Without currency signs, or the spaces and apostrophes that group thousands. */
const bare = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[\p{Sc}\s'’]/gu, '')
    .replace('−', '-')

/** The decimal mark that a value proves; 1,234 and 1.234 prove none. */
function markShownBy(text: string): Decimal | undefined {
  const fits = (['point', 'comma'] as const).filter((mark) => SPELLINGS[mark].test(text))
  if (/^[+-]?0[.,]/.test(text)) return text.includes('.') ? 'point' : 'comma'
  return fits.length === 1 ? fits[0] : undefined
}

/** Reads the numbers of a table's given fields, all with one decimal mark. A missing value is NaN. */
export function numberReader(
  table: Table,
  fields: readonly Field[],
  stated?: Decimal
): (row: Row, field: Field) => number {
  const shown = once(
    () => stated ?? table.scan((row) => fields.map((field) => markShownBy(bare(row.text(field)))).find(Boolean))
  )

  function markFor(row: Row, text: string): Decimal {
    const mark = shown()
    if (mark) return mark
    if (!/[.,]/.test(text) || (text.includes('.') && table.delimiter !== ';')) return 'point'
    const readings = `${text.replace(/[.,]/, '')} or ${text.replace(',', '.')}`
    throw row.error('ambiguous-numbers', `${text} could be ${readings}. Choose the decimal mark.`, 'decimal')
  }

  return (row, field) => {
    const written = row.text(field)
    if (PLAIN.test(written) && shown() === 'point') return Number(written)
    const text = bare(written)
    if (MISSING.test(text)) return NaN
    const mark = markFor(row, text)
    const value = Number(mark === 'point' ? text.replaceAll(',', '') : text.replaceAll('.', '').replace(',', '.'))
    if (SPELLINGS[mark].test(text) && Number.isFinite(value)) return value
    const heading = table.header[table.columns[field] as number]
    throw row.error('bad-number', `"${written}" under ${heading} is not a number with a decimal ${mark}. Correct it.`)
  }
}
