import type { PriceHistory } from '@contract/datasets'
import type { Option } from './render'
import { COLOURS } from './theme'

const DAYS_SHOWN = 250

/** Candles where the source has them, and a line of closes where it does not. */
export function priceChart({ dates, open, high, low, close, adjClose }: PriceHistory): Option {
  const line = (name: string, values: Float64Array, color: string) =>
    ({ type: 'line', name, data: Array.from(values), color, symbol: 'none', lineStyle: { width: 1.5 } }) as const
  const has = (values: Float64Array) => values.some(Number.isFinite)
  const candles = {
    type: 'candlestick' as const,
    name: 'Price (blue rose, orange fell)',
    data: dates.map((_, day) => [open[day], close[day], low[day], high[day]]),
    itemStyle: { color: COLOURS.blue, borderColor: COLOURS.blue, color0: COLOURS.red, borderColor0: COLOURS.red }
  }
  const isAdjusted = adjClose.some((value, day) => value > 0 && value !== close[day])
  return {
    legend: {},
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
      ...(isAdjusted ? [line('Adjusted close', adjClose, COLOURS.grey)] : [])
    ]
  }
}
