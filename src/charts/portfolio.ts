import type { Backtest } from '@contract/results'
import { fixed } from '@contract/wording'
import type { Option } from './render'
import { COLOURS } from './theme'

export function portfolioChart(realistic: Backtest, paper: Backtest): Option {
  const line = (name: string, data: number[], color: string, type: 'solid' | 'dashed' | 'dotted') =>
    ({ type: 'line', name, data, color, lineStyle: { type }, symbol: 'none' }) as const
  return {
    legend: {},
    tooltip: { trigger: 'axis', valueFormatter: (value) => fixed(Number(value)) },
    xAxis: { type: 'category', name: 'Test day', data: realistic.dates, boundaryGap: false },
    yAxis: {
      type: 'value',
      name: `Value, from a start of 1${realistic.simulated ? ' (simulated market)' : ''}`,
      scale: true
    },
    series: [
      line('As it could be traded', realistic.values, COLOURS.blue, 'solid'),
      line("The paper's convention", paper.values, COLOURS.orange, 'dashed'),
      line('Every stock', realistic.market.values, COLOURS.grey, 'dotted')
    ]
  }
}
