import { range, sumBy } from 'es-toolkit'
import type { Breakdown, Slice } from '@contract/results'
import { firstFrom, toIsoDate } from '../market/days'
import type { Market } from '../market/market'
import type { Span } from '../market/split'
import { resampler, totalOf } from '../numerics/resampling'
import { figuresOf } from './scores'
import { accuracyOf, countOf, outcomesOf, tallyOf, type Outcome, type Tally } from './tallies'

const GROUPS = 10

/** There can be hundreds of slices, so the interval is not resampled: it comes from how much whole days differ. */
function sliceOf(name: string, tallies: Tally[]): Slice[] {
  const days = tallies.filter(countOf)
  if (!days.length) return []
  const figures = figuresOf(totalOf(days))
  const { accuracy, count } = figures
  const squares = sumBy(days, (day) => (countOf(day) * (accuracyOf(day) - accuracy)) ** 2)
  const reach = days.length > 1 ? (1.96 * Math.sqrt((squares * days.length) / (days.length - 1))) / count : 1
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
    for (const { probability, move } of outcomes) {
      const at = 3 * firstFrom(edges, probability)
      sum[at]++
      sum[at + 1] += Number(move > 0)
      sum[at + 2] += probability
    }
    return sum
  })
  const total = totalOf(sums)
  const intervalOf = resampler(sums, 500)
  return range(0, 3 * GROUPS, 3)
    .filter((at) => total[at])
    .map((at) => ({
      forecast: total[at + 2] / total[at],
      rose: total[at + 1] / total[at],
      roseInterval: intervalOf((sum) => sum[at + 1] / sum[at]),
      count: total[at]
    }))
}

export function breakDown(
  market: Market,
  rise: Float32Array,
  span: Span,
  counts?: (move: number) => boolean
): Breakdown {
  const days = outcomesOf(market, rise, span, counts)
  const byStock = Map.groupBy(days.flat(), ({ stock }) => stock)
  const byMonth = Map.groupBy(days, (_, offset) => toIsoDate(market.days[span.start + offset]).slice(0, 7))
  return {
    stocks: market.stocks.flatMap(({ ticker }, stock) =>
      sliceOf(ticker, byStock.get(stock)?.map((outcome) => tallyOf([outcome])) ?? [])
    ),
    months: [...byMonth].flatMap(([month, own]) => sliceOf(month, own.map(tallyOf))),
    calibration: calibrationOf(days.map((day) => day.filter(({ move }) => move !== 0)))
  }
}
