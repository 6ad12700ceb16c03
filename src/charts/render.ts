import type { EChartsOption } from 'echarts'
import { BarChart, CandlestickChart, GraphChart, HeatmapChart, LineChart, ScatterChart } from 'echarts/charts'
import {
  DataZoomComponent,
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  TitleComponent,
  TooltipComponent,
  VisualMapComponent
} from 'echarts/components'
import { init, use } from 'echarts/core'
import { LabelLayout } from 'echarts/features'
import { CanvasRenderer, SVGRenderer } from 'echarts/renderers'
import { themeOf } from './theme'

use([
  BarChart,
  CandlestickChart,
  GraphChart,
  HeatmapChart,
  LineChart,
  ScatterChart,
  LabelLayout,
  CanvasRenderer,
  SVGRenderer
])
use([
  DataZoomComponent,
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  TitleComponent,
  TooltipComponent,
  VisualMapComponent
])

export type Option = EChartsOption
export { init }

export function toSvg(option: Option, size: { width: number; height: number }, dark: boolean): string {
  const chart = init(null, themeOf(dark), { renderer: 'svg', ssr: true, ...size })
  chart.setOption(option)
  const svg = chart.renderToSVGString()
  chart.dispose()
  return svg
}
