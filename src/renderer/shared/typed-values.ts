import { isoDate } from '@contract/values'

/** What a date field holds while its text is refused. A number field holds NaN. No call accepts either. */
const INVALID_DATE = 'Invalid Date'

/** Whether any of these values comes from a field whose text is refused. */
export const anyRefused = (...values: unknown[]): boolean =>
  values.some((value) => Number.isNaN(value) || value === INVALID_DATE)

export interface Reading<Value> {
  value: Value | null
  /** Why the text is refused, and what to type. */
  problem?: string
}

export interface NumberLimits {
  min?: number
  max?: number
  whole?: boolean
  /** An empty field is then null. */
  optional?: boolean
  /** Shown after the number, and may be typed too. */
  unit?: string
}

const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i
const THOUSANDS = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/
/** A thousand in one country, and one in another. */
const ONE_SEPARATOR = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/

function describeLimits({ min, max, whole, unit }: NumberLimits): string {
  const kind = unit === '%' ? 'a percentage' : whole ? 'a whole number' : 'a number'
  if (min !== undefined && max !== undefined) return `${kind} from ${min} to ${max}`
  if (min !== undefined) return `${kind}, ${min} or more`
  return max === undefined ? kind : `${kind}, ${max} or less`
}

/** Reads a decimal point or comma, and any minus sign. It never clamps or rounds. */
export function readNumber(typed: string, limits: NumberLimits = {}): Reading<number> {
  const { min = -Infinity, max = Infinity, whole, optional, unit } = limits
  const plain = typed.normalize('NFKC').replace(/[−–]/, '-').trim()
  if (!plain && optional) return { value: null }

  const text = unit && plain.endsWith(unit) ? plain.slice(0, -unit.length).trim() : plain
  if (ONE_SEPARATOR.test(text) && text.includes(whole ? '.' : ','))
    return { value: NaN, problem: `Type ${text.replace(/[.,]/, '')} or ${Number(text.replace(',', '.'))}.` }

  const digits = THOUSANDS.test(text) ? text.replaceAll(',', '') : text
  const value = DECIMAL.test(digits) ? Number(digits.replace(',', '.')) : NaN
  const fits = (whole ? Number.isSafeInteger(value) : Number.isFinite(value)) && value >= min && value <= max
  return fits ? { value } : { value: NaN, problem: `Type ${describeLimits(limits)}.` }
}

const YEAR_FIRST = /^(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)$/
const COMPACT = /^(\d{4})(\d\d)(\d\d)$/

/** Reads a date with its year first, because 01/05/2024 is two different days. An empty field is null. */
export function readDate(typed: string): Reading<string> {
  const text = typed.normalize('NFKC').trim()
  if (!text) return { value: null }
  const parts = YEAR_FIRST.exec(text) ?? COMPACT.exec(text)
  if (!parts) return { value: INVALID_DATE, problem: 'Type year-month-day.' }
  const value = parts
    .slice(1)
    .map((part) => part.padStart(2, '0'))
    .join('-')
  return isoDate.safeParse(value).success ? { value } : { value: INVALID_DATE, problem: 'There is no such day.' }
}
