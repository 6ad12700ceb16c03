import { range, sumBy } from 'es-toolkit'
import type { Breakdown, Slice } from '@contract/results'
import type { DayOutcomes, Outcome } from '../dataset/question'
import { firstFrom, toIsoDate } from '../market/days'
import { resampler, totalOf } from '../numerics/resampling'
import { blocksOf } from './blocks'
import { figuresOf } from './scores'
import { accuracyOf, countOf, tallyOf, type Tally } from './tallies'

const GROUPS = 10

/** There can be hundreds of slices, so the interval is not resampled: it comes from how much whole days differ. */
function sliceOf(name: string, tallies: Tally[]): Slice[] {
  const days = tallies.filter(countOf)
  if (!days.length) return []
  const figures = figuresOf(totalOf(days))
  const { accuracy, count } = figures
  const blocks = blocksOf(days)
  const squares = sumBy(blocks, (block) => (countOf(block) * (accuracyOf(block) - accuracy)) ** 2)
  const reach = blocks.length > 1 ? (1.96 * Math.sqrt((squares * blocks.length) / (blocks.length - 1))) / count : 1
  return [
    {
      name,
      days: days.length,
      ...figures,
      accuracyInterval: [Math.max(0, accuracy - reach), Math.min(1, accuracy + reach)]
    }
  ]
}

function calibrationOf(days: Outcome[][]): Breakdown['calibration'] {
  const sorted = new Float64Array(days.flatMap((day) => day.map(({ probability }) => probability))).sort()
  const edges = range(1, GROUPS).map((group) => sorted[Math.floor((group * sorted.length) / GROUPS)])
  /** For each group in turn: its count, its rises and the sum of its forecasts. */
  const sums = days.map((outcomes) => {
    const sum = new Array<number>(3 * GROUPS).fill(0)
    for (const { probability, direction } of outcomes) {
      const at = 3 * firstFrom(edges, probability)
      sum[at]++
      sum[at + 1] += Number(direction === 'rise')
      sum[at + 2] += probability
    }
    return sum
  })
  const total = totalOf(sums)
  const intervalOf = resampler(blocksOf(sums), 500)
  return range(0, 3 * GROUPS, 3)
    .filter((at) => total[at])
    .map((at) => ({
      forecast: total[at + 2] / total[at],
      rose: total[at + 1] / total[at],
      roseInterval: intervalOf((sum) => sum[at + 1] / sum[at]),
      count: total[at]
    }))
}

export function breakDown(days: DayOutcomes[], tickers: string[]): Breakdown {
  const byStock = Map.groupBy(
    days.flatMap(({ outcomes }) => outcomes),
    ({ stock }) => stock
  )
  const byMonth = Map.groupBy(days, ({ day }) => toIsoDate(day).slice(0, 7))
  return {
    stocks: tickers.flatMap((ticker, stock) =>
      sliceOf(ticker, byStock.get(stock)?.map((outcome) => tallyOf([outcome])) ?? [])
    ),
    months: [...byMonth].flatMap(([month, own]) =>
      sliceOf(
        month,
        own.map(({ outcomes }) => tallyOf(outcomes))
      )
    ),
    calibration: calibrationOf(
      days.map(({ outcomes }) => outcomes.filter(({ direction }) => direction !== 'unchanged'))
    )
  }
}
