import { basename } from 'node:path'
import { omit, pickBy } from 'es-toolkit'
import vendors from '@resources/vendors.json'
import type { Action } from '../market/actions'
import type { Day } from '../market/days'
import type { NumberReader } from './bad-cells'
import { normalised, type Field } from './columns'
import type { Notes } from './notes'
import type { Row, Table } from './table'

export const ACTION_FIELDS = [
  'splitDivisor',
  'adjustmentFactor',
  'returnIndex',
  'totalReturn',
  'dividend',
  'splitRatio',
  'splitMultiplier',
  'delistingReturn'
] as const

const ADJUSTMENT_HEADING = new RegExp(vendors.adjustmentHeadings)
const DELISTING_CODE = new RegExp(vendors.delistingCodes)
const RATIO = /^([\d.]+) ?(?:[:/]|-?for-?) ?([\d.]+)$/

/** A spreadsheet may show a loss as (0.9), 0.9- or -90%. */
function formattedReturn(text: string): number | undefined {
  if (!/[)%-]$/.test(text)) return
  const [, digits, percent] = /^[(-]?(\d*[.,]?\d+) ?(%?)[)-]?$/.exec(text) ?? []
  if (!digits) return
  return ((/[(-]/.test(text) ? -1 : 1) * Number(digits.replace(',', '.'))) / (percent ? 100 : 1)
}

function noteColumns({ layout, columns, habits, file }: Table, notes: Notes): void {
  const used = new Set(layout.blocks.flatMap((block) => Object.values(block.columns)))
  const unused = layout.header.filter((heading, at) => !used.has(at) && ADJUSTMENT_HEADING.test(normalised(heading)))
  if (unused.length)
    notes.add(
      'Files with columns that look like adjustments and are not used',
      `${[...new Set(unused)].join(', ')} in ${basename(file)}`,
      'If they hold dividends, splits or factors that the prices lack, say what they mean.'
    )
  const headings = ACTION_FIELDS.flatMap((field) => layout.header[columns[field] ?? -1] ?? [])
  if (!headings.length) return
  const example = `${headings.join(', ')} in ${basename(file)}`
  if ('adjClose' in columns || habits.adjustedFor)
    notes.add('Files that are adjusted already, whose actions serve only to join them to other files', example)
  else if (['totalReturn', 'dividend', 'adjustmentFactor', 'returnIndex'].some((field) => field in columns))
    notes.add('Files whose corporate actions go into the adjusted close', example)
  else notes.add('Files whose adjusted close allows for splits, and leaves out dividends', example)
}

/** Returns a function that gives what a row says of corporate actions, if the table has such columns. */
export function actionReader(table: Table, origin: number, numberOf: NumberReader, notes: Notes) {
  noteColumns(table, notes)
  if (![...ACTION_FIELDS, 'delistingCode'].some((field) => field in table.columns)) return
  const { adjustedFor } = table.habits
  const positive = (value: number) => (value > 0 && value < Infinity ? value : NaN)

  /** CRSP writes a letter, or a code such as -66, for a return that it lacks. */
  function returnIn(row: Row, field: Field): number {
    const text = row.text(field)
    const value = /^[A-Z]$/.test(text) ? NaN : (formattedReturn(text) ?? numberOf(row, field))
    return value >= -1 ? value : NaN
  }

  function splitIn(row: Row): number {
    const ratio = RATIO.exec(row.text('splitRatio'))
    if (ratio) return Number(ratio[1]) / Number(ratio[2])
    return numberOf(row, 'splitRatio') || 1 / numberOf(row, 'splitMultiplier')
  }

  function delistingIn(row: Row, close: number): number {
    const stated = returnIn(row, 'delistingReturn')
    if (row.text('delistingCode') && !DELISTING_CODE.test(row.text('delistingCode'))) return NaN
    if (!Number.isNaN(stated) || !row.text('delistingCode')) return stated
    // CRSP's newer files give it as the return of a last row with no price.
    const ofRow = close > 0 ? NaN : returnIn(row, 'totalReturn')
    if (Number.isNaN(ofRow)) notes.add('Delistings with no return, taken to pay the last price', row.place)
    return ofRow || 0
  }

  return (row: Row, close: number): Omit<Action, 'day'> => {
    const figures = {
      totalReturn: returnIn(row, 'totalReturn'),
      dividend: positive(numberOf(row, 'dividend')),
      split: positive(splitIn(row)),
      divisor: positive(numberOf(row, 'splitDivisor')),
      multiplier: positive(numberOf(row, 'adjustmentFactor') || numberOf(row, 'returnIndex') / close),
      delistingReturn: delistingIn(row, close)
    }
    return { origin, adjustedFor, ...pickBy(figures, (figure) => !Number.isNaN(figure)) }
  }
}

export const isEvent = ({ dividend, split = 1, delistingReturn }: Omit<Action, 'day'>): boolean =>
  dividend !== undefined || split !== 1 || delistingReturn !== undefined

/** One for each day, in date order. A file repeats a day's row for each of its distributions. */
export function byDay(actions: Action[]): Action[] {
  const days = new Map<Day, Action>()
  for (const action of actions) {
    const earlier = days.get(action.day)
    const isFurther = earlier?.dividend && earlier.origin === action.origin && earlier.dividend !== action.dividend
    const further = isFurther ? { dividend: (earlier.dividend ?? 0) + (action.dividend ?? 0) } : {}
    days.set(action.day, { ...earlier, ...action, ...further })
  }
  return [...days.values()].sort((a, b) => a.day - b.day)
}

/** A screener gives the yearly dividend on every row, which is no payment. */
export function withoutStandingDividends(actions: Action[], ticker: string, notes: Notes): Action[] {
  const repeats = actions.filter(({ dividend }, at) => dividend && at && actions[at - 1].dividend)
  if (repeats.length < 2 || 2 * repeats.length < actions.length) return actions
  notes.add('Stocks with a dividend on most days, which is left out as a yearly figure', ticker)
  return actions.map((action) => omit(action, ['dividend']))
}
