import type { Backtest } from '@contract/results'
import { fixed, percent } from '@contract/wording'
import type { Option } from './render'
import { band, COLOURS } from './theme'

const inPercent = { axisLabel: { formatter: (value: number) => percent(value, 0) } }
const percentTip = { trigger: 'axis', valueFormatter: (value: unknown) => percent(Number(value)) } as const

export function portfolioChart(realistic: Backtest, paper: Backtest): Option {
  const line = (name: string, data: number[], color: string, type: 'solid' | 'dashed' | 'dotted') =>
    ({ type: 'line', name, data, color, lineStyle: { type }, symbol: 'none' }) as const
  const { random, market, values } = realistic
  const ends = [values, paper.values, market.values, random.low].map((each) => each[each.length - 1])
  // Over years the lines can end a hundredfold apart.
  const isWide = Math.max(1, ...ends) / Math.min(1, ...ends) > 10 && Math.min(...ends) > 0
  return {
    legend: {},
    tooltip: { trigger: 'axis', valueFormatter: (value) => fixed(Number(value)) },
    xAxis: { type: 'category', name: 'Test day', data: realistic.dates, boundaryGap: false },
    yAxis: {
      type: isWide ? 'log' : 'value',
      name: `Value, from a start of 1${realistic.simulated ? ' (simulated market)' : ''}`,
      scale: true
    },
    series: [
      line('As it could be traded', values, COLOURS.blue, 'solid'),
      line("The paper's convention", paper.values, COLOURS.orange, 'dashed'),
      line(market.name, market.values, COLOURS.grey, 'dotted'),
      ...band('90% of random picks', random.low, random.high, COLOURS.grey)
    ]
  }
}

export const drawdownChart = ({ dates, drawdowns }: Backtest): Option => ({
  tooltip: percentTip,
  xAxis: { type: 'category', name: 'Test day', data: dates, boundaryGap: false },
  yAxis: { type: 'value', name: 'Below the last peak', nameGap: 40, ...inPercent },
  series: [
    { type: 'line', name: 'Drawdown', data: drawdowns, color: COLOURS.red, symbol: 'none', areaStyle: { opacity: 0.2 } }
  ]
})

export const monthlyChart = ({ months, market }: Backtest): Option => ({
  legend: {},
  tooltip: percentTip,
  xAxis: { type: 'category', name: 'Month', data: months.map(({ month }) => month) },
  yAxis: { type: 'value', name: 'Return', nameGap: 40, ...inPercent },
  series: [
    { type: 'bar', name: 'Portfolio', data: months.map(({ portfolio }) => portfolio), color: COLOURS.blue },
    { type: 'bar', name: market.name, data: months.map((each) => each.market), color: COLOURS.grey }
  ]
})
