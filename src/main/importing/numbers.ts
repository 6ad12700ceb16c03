import { difference, once } from 'es-toolkit'
import type { Spellings } from '@contract/imports'
import type { Field } from './columns'
import { bare, MISSING } from './number-text'
import type { Row, Table } from './table'

type Decimal = NonNullable<Spellings['decimal']>

const PLAIN = /^-?\d+(\.\d+)?$/
const SPELLINGS: Record<Decimal, RegExp> = {
  point: /^[+-]?(\d{1,3}(,\d{2,3})*,\d{3}|\d*)(\.\d*)?(e[+-]?\d+)?$/i,
  comma: /^[+-]?(\d{1,3}(\.\d{3})+|\d*)(,\d*)?(e[+-]?\d+)?$/i
}

/** The decimal mark that a value proves; 1,234 and 1.234 prove none. */
function markShownBy(text: string): Decimal | undefined {
  if (!/\d/.test(text)) return
  const fits = (['point', 'comma'] as const).filter((mark) => SPELLINGS[mark].test(text))
  if (/^[+-]?0[.,]/.test(text)) return text.includes('.') ? 'point' : 'comma'
  return fits.length === 1 ? fits[0] : undefined
}

const PRICES: readonly Field[] = ['open', 'high', 'low', 'close', 'adjClose']
/** Values of one kind that lie further apart than this may be in thousands and in units. */
const FAR_APART = 10

/** Whether the likes of 1.220 stand beside the likes of 985, in fields that hold the same kind of value. */
function mayGroupThousands(table: Table, fields: readonly Field[]): boolean {
  let leastDotted = Infinity
  let greatestOther = 0
  return Boolean(
    table.find((row) => {
      for (const field of fields) {
        const text = bare(row.text(field))
        const size = Math.abs(Number(text))
        if (Number.isNaN(size)) continue
        if (typeof row.cell(field) === 'string' && text.includes('.')) leastDotted = Math.min(leastDotted, size)
        else greatestOther = Math.max(greatestOther, size)
      }
      return greatestOther > FAR_APART * leastDotted || undefined
    })
  )
}

/** Reads the numbers of a table's given fields, all with one decimal mark. A missing value is NaN. */
export function numberReader(
  table: Table,
  fields: readonly Field[],
  { percentages = false } = {}
): (row: Row, field: Field) => number {
  const figureIn = (written: string) => (percentages ? bare(written).replace(/(?<=\d)%$/, 'e-2') : bare(written))
  const shownIn = (row: Row, field: Field) =>
    typeof row.cell(field) === 'number' ? undefined : markShownBy(figureIn(row.text(field)))
  const shown = once(
    () => table.find((row) => fields.map((field) => shownIn(row, field)).find(Boolean)) ?? table.answers.decimal
  )
  /** Where commas divide the cells, or nothing does, a point is a decimal one unless the values speak against it. */
  const presumesPoint = once(() => {
    const kinds = [
      PRICES.filter((field) => fields.includes(field)),
      ...difference(fields, PRICES).map((field) => [field])
    ]
    const present = kinds.filter((kind) => kind.some((field) => field in table.columns))
    return (table.sheet.delimiter ?? ',') === ',' && !present.some((kind) => mayGroupThousands(table, kind))
  })

  function markFor(row: Row, text: string): Decimal {
    const mark = shown()
    if (mark) return mark
    if (!/[.,]/.test(text) || (text.includes('.') && presumesPoint())) return 'point'
    const readings = `${text.replace(/[.,]/, '')} or ${text.replace(',', '.')}`
    throw row.error('ambiguous-numbers', `${text} could be ${readings}. Choose the decimal mark.`, 'decimal')
  }

  return (row, field) => {
    const cell = row.cell(field)
    if (cell === '') return NaN
    if (typeof cell === 'number' && Number.isFinite(cell)) return cell
    const written = row.text(field)
    if (PLAIN.test(written) && shown() === 'point') return Number(written)
    const text = figureIn(written)
    if (MISSING.test(text)) return NaN
    const mark = markFor(row, text)
    const value = Number(mark === 'point' ? text.replaceAll(',', '') : text.replaceAll('.', '').replace(',', '.'))
    if (SPELLINGS[mark].test(text) && Number.isFinite(value)) return value
    const problem = `"${written}" under ${row.heading(field)} is not a number with a decimal ${mark}`
    throw row.error('bad-number', `${problem}. Correct it.`)
  }
}
