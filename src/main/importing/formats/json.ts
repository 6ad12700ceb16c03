import { isPlainObject } from 'es-toolkit'
import { UserError } from '@contract/errors'
import { sheetOf, toCell, type Cell, type Sheet } from './sheet'

type Json = Record<string, unknown>

/** How far down a document its records may lie. */
const MAX_DEPTH = 4

const isRecordList = (value: unknown): value is Json[] => Array.isArray(value) && isPlainObject(value[0])
const isDate = (key: string): boolean => /^\d{4}-\d\d-\d\d|^\d{12,19}$/.test(key)

/** A record's values, and those one level in, under names such as `entities.symbol`. */
function flattened(record: Json): Map<string, Cell> {
  const cells = new Map<string, Cell>()
  for (const [key, value] of Object.entries(record)) {
    if (isRecordList(value)) {
      for (const inner of Object.keys(value[0]))
        cells.set(`${key}.${inner}`, toCell(value.map((item: Json | null) => item?.[inner] ?? null)))
    } else if (isPlainObject(value)) {
      for (const [inner, item] of Object.entries(value)) cells.set(`${key}.${inner}`, toCell(item))
    } else cells.set(key, toCell(value))
  }
  return cells
}

/** The header has every key of every record. `records` may hold gaps, so that positions stay line numbers. */
export function recordSheet(
  count: number,
  recordAt: (index: number) => Json | undefined,
  facts: Pick<Sheet, 'name' | 'unit'>
): Sheet {
  const keys = new Set<string>()
  for (let index = 0; index < count; index++) for (const key of flattened(recordAt(index) ?? {}).keys()) keys.add(key)
  const header = [...keys]
  return sheetOf(
    count + 1,
    (number) => {
      const record = number ? flattened(recordAt(number - 1) ?? {}) : undefined
      return { number, cells: record ? header.map((key) => record.get(key) ?? '') : header }
    },
    facts
  )
}

/** The shapes in which services and pandas write a table: a list of records, records by date, rows, or columns. */
function recordsIn(value: unknown): Json[] | undefined {
  if (isRecordList(value)) return value
  if (!isPlainObject(value)) return
  const entries = Object.entries(value as Json)
  const { columns, data, index } = value as Json
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((row, at) => ({
      ...(Array.isArray(index) && { '': index[at] as unknown }),
      ...Object.fromEntries(columns.map((name, column) => [String(name), row[column]]))
    }))
  }
  if (entries.length && entries.every(([key, item]) => isDate(key) && isPlainObject(item)))
    return entries.map(([date, item]) => ({ date, ...(item as Json) }))
  const isColumn = (item: unknown) =>
    typeof item === 'object' && item !== null && Object.values(item).every((cell) => !isPlainObject(cell))
  const isDated = entries.length === 1 && isColumn(entries[0][1]) && Object.keys(entries[0][1] as Json).some(isDate)
  if ((entries.length < 2 && !isDated) || !entries.every(([, item]) => isColumn(item))) return
  return Object.keys(entries[0][1] as Json).map((key) => ({
    '': key,
    ...Object.fromEntries(entries.map(([name, column]) => [name, (column as Json)[key]]))
  }))
}

function sheetsIn(value: unknown, name: string | undefined, depth: number): Sheet[] {
  const records = recordsIn(value)
  if (records) return [recordSheet(records.length, (index) => records[index], { name, unit: 'record' })]
  if (depth === MAX_DEPTH || !isPlainObject(value)) return []
  const { symbol, ticker = symbol } = value as Json
  return Object.entries(value as Json)
    .flatMap(([key, item]) => sheetsIn(item, key, depth + 1))
    .map((sheet) => (typeof ticker === 'string' ? { ticker, ...sheet } : sheet))
}

/** A count of nanoseconds has more digits than a number holds, so it stays as it was written. */
const LONG_INTEGER = /[:,[]\s*\d{16}/
const keepingDigits = (_: string, value: unknown, { source = '' }: { source?: string } = {}): unknown =>
  /^\d{16,}$/.test(source) ? source : value

export function parsed(text: string, place: string, expected: string): unknown {
  try {
    return JSON.parse(text, LONG_INTEGER.test(text) ? keepingDigits : undefined)
  } catch (error) {
    throw new UserError('malformed', `${place}: it is not ${expected} (${(error as Error).message}). Mend it.`)
  }
}

export const isJson = (text: string): boolean => /^\s*(\{\s*["}]|\[\s*[{\]])/.test(text)

/** Two readings, since a file of one line may be a record or a whole document. */
export function* jsonReadings(path: string, text: string): Generator<Sheet[]> {
  const lines = /^\s*\{.*\}[ \t]*(\n|$)/.test(text) ? text.trimEnd().split('\n') : []
  if (lines.length <= 1) yield sheetsIn(parsed(text, path, 'JSON'), undefined, 0)
  const recordAt = (index: number) =>
    lines[index].trim() ? { ...(parsed(lines[index], `${path}, line ${index + 1}`, 'a JSON object') as Json) } : {}
  if (lines.length) yield [recordSheet(lines.length, recordAt, { unit: 'line' })]
}
