import type { Statement } from './priors'
import type { DateRange } from './values'

/** How figures are written, the same in the window, the terminal and reports. */

export const percent = (share: number, digits = 1): string => `${fixed(100 * share, digits)}%`
/** For a share that the user chose, which rounding would turn into another. */
export const exactPercent = (share: number): string => `${Number((100 * share).toPrecision(12))}%`
export const fixed = (value: number | null, digits = 3): string =>
  value === null
    ? 'n/a'
    : value
        .toFixed(digits)
        .replace(/^-(?=[0.]+$)/, '')
        .replace('-', '−')
export const grouped = (count: number): string => count.toLocaleString('en')
export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`
export const period = (range: DateRange | null): string => (range ? `${range.from} to ${range.to}` : 'none')

/** The first few, and how many more there are. */
export const listed = (names: string[], most = 5): string =>
  names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '')

export function between(interval: [number, number] | null, format: (value: number) => string = fixed): string {
  return interval ? `${format(interval[0])} to ${format(interval[1])}` : 'n/a'
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`
}

const leadsBy = (lag: number | null): string => (lag ? `by ${counted(lag, 'day')}` : 'at any lag')

export function describeEdge({ source, target, lag }: { source: string; target: string; lag: number | null }): string {
  return `${source} leads ${target} ${leadsBy(lag)}`
}

/** `stem`, or `stem-2`, `stem-3` and so on where that is taken. */
export function freeName(stem: string, taken: { name: string }[]): string {
  const names = new Set(taken.map(({ name }) => name))
  let candidate = stem
  for (let number = 2; names.has(candidate); number++) candidate = `${stem}-${number}`
  return candidate
}

export function describeStatement(statement: Statement): string {
  const { belief, confidence, from, note } = statement
  const stance =
    belief === 'present' || belief === 'absent' ? `${exactPercent(confidence)} sure it is ${belief}` : belief
  return `${describeEdge(statement)}: ${stance}${from ? `, from ${from}` : ''}${note ? ` (${note})` : ''}`
}

export const gigabytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GB`

/** A change of probability, in percentage points. */
export const points = (change: number): string => `${change > 0 ? '+' : ''}${fixed(100 * change, 2)}`
