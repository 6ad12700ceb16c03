import type { EdgeEvidence, GraphHistory, Influence } from '@contract/graphs'
import { fixed } from '@contract/wording'
import type { Option } from './render'
import { COLOURS } from './theme'

const Z_95 = 1.96

/** A line between the two dashed ends of its 95% interval. */
function withInterval(name: string, points: { x: number | string; y: number; standardError: number }[]): Option {
  const bound = (side: number) => ({
    type: 'line' as const,
    name: '95% interval',
    color: COLOURS.grey,
    symbol: 'none',
    lineStyle: { type: 'dashed' as const, width: 1 },
    data: points.map(({ x, y, standardError }) => [x, y + side * Z_95 * standardError])
  })
  return {
    legend: { left: 0 },
    tooltip: { trigger: 'axis', valueFormatter: (value) => fixed(Number(value), 2) },
    series: [{ type: 'line', name, color: COLOURS.blue, data: points.map(({ x, y }) => [x, y]) }, bound(1), bound(-1)]
  }
}

export function responseChart({ edge, response }: EdgeEvidence): Option {
  return {
    ...withInterval(
      'Mean',
      response.map(({ sourceMove, targetMove, standardError }) => ({ x: sourceMove, y: targetMove, standardError }))
    ),
    xAxis: { type: 'value', name: `${edge.source} moved, %` },
    yAxis: { type: 'value', name: `${edge.target} then, %` }
  }
}

export function historyChart(
  windows: GraphHistory['windows'],
  estimates: GraphHistory['edges'][number]['estimates']
): Option {
  const points = estimates.map(({ effect, standardError }, window) => ({
    x: windows[window].to.slice(0, 7),
    y: effect,
    standardError
  }))
  return {
    ...withInterval('Effect', points),
    xAxis: { type: 'category', name: 'Window ending' },
    yAxis: { type: 'value', name: 'Effect' }
  }
}

/** The paper's Figure 3a. */
export function marketValueChart({ stocks }: Influence): Option {
  const valued = stocks.flatMap(({ ticker, marketValue, outgoing }) =>
    marketValue ? { name: ticker, value: [marketValue, outgoing] } : []
  )
  const compact = new Intl.NumberFormat('en', { notation: 'compact' })
  return {
    legend: {},
    tooltip: { formatter: (point) => (point as { name: string }).name },
    xAxis: { type: 'log', name: 'Market value', axisLabel: { formatter: (value: number) => compact.format(value) } },
    yAxis: { type: 'value', name: 'Outgoing strength' },
    series: {
      type: 'scatter',
      name: 'Stock',
      data: valued,
      label: { show: true, position: 'top', formatter: '{b}' },
      labelLayout: { hideOverlap: true }
    }
  }
}
