import type { DateRange } from './values'

/** How figures are written, the same in the window, the terminal and reports. */

export const percent = (share: number, digits = 1): string => `${(100 * share).toFixed(digits)}%`
export const fixed = (value: number | null, digits = 3): string =>
  value === null ? 'n/a' : value.toFixed(digits).replace('-', '−')
export const grouped = (count: number): string => count.toLocaleString('en')
export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`
export const period = (range: DateRange | null): string => (range ? `${range.from} to ${range.to}` : 'none')

export function between(interval: [number, number] | null, format: (value: number) => string = fixed): string {
  return interval ? `${format(interval[0])} to ${format(interval[1])}` : 'n/a'
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`
}
