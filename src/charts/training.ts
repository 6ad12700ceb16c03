import type { Epoch } from '@contract/runs'
import { fixed } from '@contract/wording'
import type { Option } from './render'
import { COLOURS } from './theme'

interface Curve {
  name: string
  figure: (epoch: Epoch) => number
  color: string
  dashed?: boolean
}

/** One line for each seed and curve. */
function curvesChart(epochs: Epoch[], axis: string, curves: Curve[]): Option {
  const members = [...Map.groupBy(epochs, ({ member }) => member).values()]
  return {
    legend: {},
    tooltip: { trigger: 'axis', valueFormatter: (value) => fixed(Number(value), 4) },
    xAxis: { type: 'value', name: 'Epoch (one line per seed)', min: 1, minInterval: 1 },
    yAxis: { type: 'value', name: axis, scale: true },
    series: curves.flatMap(({ name, figure, color, dashed }) =>
      members.map((own) => ({
        type: 'line' as const,
        name,
        color,
        showSymbol: own.length === 1,
        lineStyle: { width: 1.5, type: dashed ? 'dashed' : 'solid' },
        data: own.map((epoch) => [epoch.epoch, figure(epoch)])
      }))
    )
  }
}

export const lossChart = (epochs: Epoch[]): Option =>
  curvesChart(epochs, 'Loss', [
    { name: 'Training', figure: ({ trainLoss }) => trainLoss, color: COLOURS.orange, dashed: true },
    { name: 'Validation', figure: ({ validLoss }) => validLoss, color: COLOURS.blue }
  ])

export const accuracyChart = (epochs: Epoch[]): Option =>
  curvesChart(epochs, 'Accuracy, %', [
    { name: 'Validation', figure: ({ validAccuracy }) => 100 * validAccuracy, color: COLOURS.blue }
  ])
