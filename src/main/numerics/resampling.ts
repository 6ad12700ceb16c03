import { quantileSorted } from 'simple-statistics'
import { Random } from './random'

export type Interval = [number, number]

export function totalOf(days: number[][]): number[] {
  return days[0].map((_, at) => days.reduce((sum, day) => sum + day[at], 0))
}

/**
 * Draws whole days again with replacement, and adds up their figures. Returns a function that gives the 95% interval of
 * any statistic of those totals. The same days give the same one.
 */
export function resampler(days: number[][], resamples = 2000): (statistic: (total: number[]) => number) => Interval {
  const random = Random.seeded(0)
  const width = days[0].length
  const flat = Float64Array.from(days.flat())
  const totals = Array.from({ length: resamples }, () => {
    const total = new Array<number>(width).fill(0)
    for (let draw = 0; draw < days.length; draw++) {
      const row = random.below(days.length) * width
      for (let at = 0; at < width; at++) total[at] += flat[row + at]
    }
    return total
  })
  return (statistic) => {
    const draws = totals
      .map(statistic)
      .filter(Number.isFinite)
      .sort((a, b) => a - b)
    return [quantileSorted(draws, 0.025), quantileSorted(draws, 0.975)]
  }
}
