import type { Breakdown, Slice } from '@contract/results'
import { fixed } from '@contract/wording'
import type { Option } from './render'
import { band, COLOURS } from './theme'

const tooltip = { trigger: 'axis', valueFormatter: (value: unknown) => `${fixed(Number(value), 1)}%` } as const
const dashed = { type: 'line', symbol: 'none', lineStyle: { type: 'dashed', width: 1.5 } } as const
const ends = (intervals: [number, number][]) =>
  [0, 1].map((end) => intervals.map((interval) => 100 * interval[end])) as [number[], number[]]

export function calibrationChart(groups: Breakdown['calibration']): Option {
  const forecasts = groups.map(({ forecast }) => 100 * forecast)
  return {
    legend: {},
    tooltip,
    xAxis: {
      type: 'category',
      name: 'Forecast, % (tenths of all forecasts)',
      data: forecasts.map((value) => fixed(value, 1)),
      boundaryGap: false
    },
    yAxis: { type: 'value', name: 'Rose, %', scale: true },
    series: [
      { type: 'line', name: 'Rose', data: groups.map(({ rose }) => 100 * rose), color: COLOURS.blue },
      { ...dashed, name: 'As forecast', data: forecasts, color: COLOURS.grey },
      ...band('95%', ...ends(groups.map(({ roseInterval }) => roseInterval)), COLOURS.blue)
    ]
  }
}

/** A month of one day has an interval from 0 to 100%, which would flatten every line. */
const informative = ([low, high]: [number, number]): [number, number] => (high - low < 1 ? [low, high] : [NaN, NaN])

export const monthlyAccuracyChart = (months: Slice[]): Option => ({
  legend: {},
  tooltip,
  xAxis: { type: 'category', name: 'Month', data: months.map(({ name }) => name), boundaryGap: false },
  yAxis: { type: 'value', name: 'Accuracy, %', scale: true },
  series: [
    { type: 'line', name: 'Model', data: months.map(({ accuracy }) => 100 * accuracy), color: COLOURS.blue },
    { ...dashed, name: 'Always rise', data: months.map(({ riseShare }) => 100 * riseShare), color: COLOURS.orange },
    {
      ...dashed,
      name: 'As yesterday',
      data: months.map(({ sameAsYesterday }) => 100 * sameAsYesterday),
      color: COLOURS.grey
    },
    ...band('Model', ...ends(months.map(({ accuracyInterval }) => informative(accuracyInterval))), COLOURS.blue)
  ]
})
