import { sumBy } from 'es-toolkit'
import type { Reason } from '@contract/forecasts'
import { points } from '@contract/wording'
import type { Option } from './render'
import { COLOURS } from './theme'

const SOURCES_SHOWN = 8

/** What each source adds through its prices and through its news. */
export function reasonsChart(reasons: Reason[]): Option {
  const size = ([, own]: [string, Reason[]]) => sumBy(own, ({ effect }) => Math.abs(effect))
  const sources = [...Map.groupBy(reasons, ({ source }) => source)].sort((a, b) => size(b) - size(a))
  const rest = sources.slice(SOURCES_SHOWN).flatMap(([, own]) => own)
  const bars = [...sources.slice(0, SOURCES_SHOWN), ...(rest.length ? [['All others', rest] as const] : [])]
  const series = (name: string, kind: Reason['kind'], color: string) =>
    ({
      type: 'bar',
      stack: 'effect',
      name,
      color,
      data: bars.map(([, own]) => 100 * sumBy(own, (reason) => (reason.kind === kind ? reason.effect : 0)))
    }) as const
  return {
    legend: {},
    tooltip: { trigger: 'axis', valueFormatter: (value) => points(Number(value) / 100) },
    xAxis: {
      type: 'category',
      data: bars.map(([source]) => source),
      axisLabel: { interval: 0, hideOverlap: false, rotate: 25, fontSize: 11 }
    },
    yAxis: { type: 'value', name: 'Points', nameGap: 36, splitNumber: 3 },
    series: [series('Prices', 'price', COLOURS.blue), series('News', 'news', COLOURS.green)]
  }
}
