import { uniq } from 'es-toolkit'
import { FIGURE_FORMS } from '@contract/experiment-wording'
import type { Difference, Figure, ResultRow } from '@contract/experiments'
import { fixed } from '@contract/wording'
import type { Option } from './render'
import { COLOURS } from './theme'

export const labelOf = ({ model, setting, swept }: ResultRow): string => (swept ? `${model} ${setting}` : model)

interface Point {
  label: string
  value: number
  interval: [number, number] | null
  published?: number | null
}

/** A dot with its interval for each label, and the paper's figure where there is one. */
function dotChart(points: Point[], figure: Figure, axis: string): Option {
  const write = (value: unknown) => FIGURE_FORMS[figure].write(Number(value))
  const dots = (name: string, color: string, symbol: string, valueOf: (point: Point) => number | null | undefined) =>
    ({
      type: 'scatter',
      name,
      color,
      symbol,
      symbolSize: 10,
      data: points.map((point, at) => [valueOf(point) ?? NaN, at]),
      encode: { x: 0, y: 1, tooltip: 0 }
    }) as const
  const bars = points.flatMap(({ interval }, at) =>
    interval
      ? [
          [interval[0], at],
          [interval[1], at],
          [NaN, at]
        ]
      : []
  )
  return {
    legend: {},
    tooltip: { valueFormatter: write },
    xAxis: { type: 'value', name: axis, scale: true, axisLabel: { formatter: write } },
    yAxis: {
      type: 'category',
      inverse: true,
      data: points.map(({ label }) => label),
      axisLabel: { interval: 0, hideOverlap: false }
    },
    series: [
      { type: 'line', name: '95% interval', data: bars, color: COLOURS.sky, symbol: 'none', lineStyle: { width: 3 } },
      dots('Ours', COLOURS.blue, 'circle', ({ value }) => value),
      ...(points.some(({ published }) => published)
        ? [dots("The paper's", COLOURS.orange, 'diamond', ({ published }) => published)]
        : [])
    ]
  }
}

export const resultsChart = (rows: ResultRow[], figure: Figure): Option =>
  dotChart(
    rows.map((row) => ({ label: labelOf(row), value: row.figures[figure].mean, ...row.figures[figure] })),
    figure,
    FIGURE_FORMS[figure].title
  )

export function differencesChart(
  rows: Difference[],
  figure: keyof Omit<Difference, 'dataset' | 'model'>,
  reference: string
): Option {
  const chart = dotChart(
    rows.map((row) => ({ label: row.model, ...row[figure] })),
    figure,
    `${FIGURE_FORMS[figure].title}: ${reference} less the other`
  )
  return { ...chart, xAxis: { ...chart.xAxis, scale: false } }
}

/** One panel for each setting that is swept. */
export function sensitivityCharts(rows: ResultRow[], figure: Figure): [title: string, chart: Option][] {
  const swept = rows
    .filter((row) => row.swept)
    .map((row) => ({ row, name: row.setting.split('=')[0], value: row.setting.split('=').slice(1).join('=') }))
  return [...Map.groupBy(swept, ({ name }) => name)].map(([name, all]) => {
    const values = uniq(all.map(({ value }) => value)).sort((a, b) => Number(a) - Number(b))
    const series = [...Map.groupBy(all, ({ row }) => row.model)].flatMap(([model, own]) => {
      const line = (part: 'mean' | 'published') =>
        values.map((value) => own.find((each) => each.value === value)?.row.figures[figure][part] ?? NaN)
      const theirs = {
        type: 'line',
        name: "The paper's",
        data: line('published'),
        color: COLOURS.orange,
        lineStyle: { type: 'dashed' }
      } as const
      return [
        { type: 'line' as const, name: model, data: line('mean') },
        ...(theirs.data.some(Boolean) ? [theirs] : [])
      ]
    })
    const write = (value: unknown) => FIGURE_FORMS[figure].write(Number(value))
    const chart: Option = {
      legend: { left: 40 },
      tooltip: { trigger: 'axis', valueFormatter: write },
      xAxis: { type: 'category', name, data: values },
      yAxis: {
        type: 'value',
        name: FIGURE_FORMS[figure].title,
        scale: true,
        nameGap: 44,
        axisLabel: { formatter: write }
      },
      series
    }
    return [name, chart]
  })
}

/** Models differ in what their loss counts, so only their accuracy can share an axis. */
export const curvesChart = (curves: { name: string; accuracies: number[] }[]): Option => ({
  legend: { right: 50 },
  grid: { top: 56 },
  tooltip: { trigger: 'axis', valueFormatter: (value) => fixed(Number(value), 1) },
  xAxis: { type: 'value', name: 'Epoch (first seed)', min: 1, minInterval: 1 },
  yAxis: { type: 'value', name: 'Validation accuracy, %', scale: true },
  series: curves.map(({ name, accuracies }) => ({
    type: 'line',
    name,
    symbol: 'none',
    data: accuracies.map((accuracy, epoch) => [epoch + 1, 100 * accuracy])
  }))
})
