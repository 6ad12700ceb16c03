import type { Stock } from '@contract/datasets'
import { fixed } from '@contract/wording'
import { bySector } from './network-layout'
import type { Option } from './render'
import { COLOURS } from './theme'

/** Fainter cells than these many cannot be seen, and drawing them all would make 500 stocks crawl. */
const MAX_CELLS = 8000

/** The order of both axes. */
export const matrixOrder = (stocks: Stock[]): string[] => bySector(stocks).map(({ ticker }) => ticker)

export interface Cell {
  source: string
  target: string
  value: number
  tooltip: string
}

/** Leaders down the side and followers along the bottom, grouped by sector. The wheel zooms. */
export function matrixChart(stocks: Stock[], cells: Cell[], visualMap: Option['visualMap']): Option {
  const tickers = matrixOrder(stocks)
  const at = new Map(tickers.map((ticker, index) => [ticker, index]))
  const axis = {
    type: 'category',
    data: tickers,
    axisTick: { show: false },
    splitLine: { show: tickers.length <= 50, interval: 0 }
  } as const
  const shown = cells.slice(0, MAX_CELLS)
  return {
    grid: { top: 44 },
    tooltip: { formatter: (point) => shown[(point as { dataIndex: number }).dataIndex].tooltip },
    dataZoom: [
      { type: 'inside', xAxisIndex: 0 },
      { type: 'inside', yAxisIndex: 0 }
    ],
    xAxis: { ...axis, name: 'Follower', axisLabel: { rotate: 90, fontSize: 10 } },
    yAxis: { ...axis, name: 'Leader', inverse: true, axisLabel: { fontSize: 10, lineHeight: 11 } },
    visualMap: { orient: 'horizontal', left: 'center', top: 2, ...visualMap },
    series: {
      type: 'heatmap',
      progressive: 0,
      data: shown.map(({ source, target, value }) => [at.get(target), at.get(source), value] as number[])
    }
  }
}

/** `strength` is [source, target]. */
export function strengthChart(stocks: Stock[], strength: Float32Array, dark: boolean): Option {
  const sizes = strength.map(Math.abs).sort()
  const limit = sizes[sizes.length - 1] || 1
  const faintest = Math.max(limit / 100, sizes.at(-MAX_CELLS) ?? 0)
  const cells: Cell[] = []
  strength.forEach((value, index) => {
    if (Math.abs(value) < faintest) return
    const source = stocks[Math.floor(index / stocks.length)].ticker
    const target = stocks[index % stocks.length].ticker
    cells.push({ source, target, value, tooltip: `${source} leads ${target}\nStrength ${fixed(value)}` })
  })
  return matrixChart(stocks, cells, {
    min: -limit,
    max: limit,
    precision: 3,
    itemWidth: 12,
    text: [`Same direction, ${fixed(limit)}`, `Opposite, ${fixed(-limit)}`],
    inRange: { color: [COLOURS.red, dark ? '#18181c' : '#ffffff', dark ? COLOURS.sky : COLOURS.blue] }
  })
}
