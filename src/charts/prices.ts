import type { Coverage, PriceHistory } from '@contract/datasets'
import type { Split } from '@contract/runs'
import type { Option } from './render'
import { COLOURS } from './theme'

const DAYS_SHOWN = 250

/** Candles where the source has them, and a line of closes where it does not. */
export function priceChart({ dates, open, high, low, close, adjClose, news }: PriceHistory): Option {
  const line = (name: string, values: Float64Array, color: string) =>
    ({ type: 'line', name, data: Array.from(values), color, symbol: 'none', lineStyle: { width: 1.5 } }) as const
  const has = (values: Float64Array) => values.some(Number.isFinite)
  const candles = {
    type: 'candlestick' as const,
    name: 'Blue rose, orange fell',
    data: dates.map((_, day) => [open[day], close[day], low[day], high[day]]),
    itemStyle: { color: COLOURS.blue, borderColor: COLOURS.blue, color0: COLOURS.red, borderColor0: COLOURS.red }
  }
  const isAdjusted = adjClose.some((value, day) => value > 0 && value !== close[day])
  const marks = {
    type: 'scatter' as const,
    name: 'Headlines',
    data: news.flatMap((count, day) => (count ? [[day, high[day] || close[day] || adjClose[day], count]] : [])),
    encode: { x: 0, y: 1, tooltip: 2 },
    symbol: 'diamond',
    symbolOffset: [0, -9],
    symbolSize: ([, , count]: number[]) => Math.min(10, 4 + Math.log2(count)),
    color: COLOURS.green
  }
  return {
    // It shares one row of a narrow panel with the Save button.
    legend: { left: 0, itemWidth: 10, itemGap: 8 },
    grid: { bottom: 40 },
    tooltip: { trigger: 'axis' },
    dataZoom: [
      { type: 'inside', startValue: dates.length - DAYS_SHOWN },
      { type: 'slider', height: 20, bottom: 10, showDetail: false }
    ],
    xAxis: { type: 'category', name: 'Trading day', data: dates },
    yAxis: { type: 'value', name: 'Price', scale: true },
    series: [
      ...([open, high, low].every(has) ? [candles] : has(close) ? [line('Close', close, COLOURS.blue)] : []),
      ...(isAdjusted ? [line('Adjusted', adjClose, COLOURS.grey)] : []),
      ...(marks.data.length ? [marks] : [])
    ]
  }
}

const PERIODS = [
  ['train', 'Train', COLOURS.grey],
  ['valid', 'Validation', COLOURS.orange],
  ['test', 'Test', COLOURS.pink]
] as const

export function coverageChart({ dates, stocks, news }: Coverage, split?: Split): Option {
  const periods = PERIODS.flatMap(([period, name, color]) =>
    split
      ? [
          {
            type: 'line' as const,
            name,
            color,
            data: [],
            symbol: 'rect',
            lineStyle: { opacity: 0 },
            markArea: {
              silent: true,
              itemStyle: { color, opacity: 0.14 },
              data: [[{ xAxis: split[period].from }, { xAxis: split[period].to }] as [object, object]]
            }
          }
        ]
      : []
  )
  const hasNews = news.some(Boolean)
  return {
    legend: {},
    tooltip: { trigger: 'axis' },
    dataZoom: [{ type: 'inside' }],
    xAxis: { type: 'category', name: 'Trading day', data: dates },
    yAxis: [
      { type: 'value', name: 'Stocks', minInterval: 1 },
      { type: 'value', name: 'Headlines', show: hasNews, splitLine: { show: false }, minInterval: 1, nameGap: 42 }
    ],
    series: [
      { type: 'line', name: 'Stocks with a price', data: stocks, step: 'middle', symbol: 'none', color: COLOURS.blue },
      ...(hasNews
        ? [{ type: 'bar' as const, name: 'Headlines', data: news, yAxisIndex: 1, large: true, color: COLOURS.green }]
        : []),
      ...periods
    ]
  }
}
