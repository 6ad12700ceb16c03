/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
export const COLOURS = {
  blue: '#0072b2',
  orange: '#e69f00',
  green: '#009e73',
  pink: '#cc79a7',
  sky: '#56b4e9',
  red: '#d55e00',
  yellow: '#c9bb1e',
  grey: '#8c8c94'
}

export function themeOf(dark: boolean): object {
  const [text, faint, line, background] = dark
    ? ['#dcdce0', '#a0a0a8', '#34343a', '#18181c']
    : ['#1f2328', '#59616b', '#e4e6ea', '#ffffff']
  // Left to itself, ECharts takes a Chinese character's width for it, which is far too little where no font has one.
  const lineHeight = 14
  const axis = {
    axisLine: { lineStyle: { color: faint } },
    axisLabel: { color: faint, hideOverlap: true, lineHeight },
    splitLine: { lineStyle: { color: line } },
    nameTextStyle: { color: faint },
    nameLocation: 'middle',
    nameGap: 28
  }
  return {
    color: Object.values(COLOURS),
    backgroundColor: background,
    animation: false,
    textStyle: { fontFamily: 'system-ui, sans-serif' },
    title: {
      textStyle: { color: faint, fontSize: 11, fontWeight: 'normal', lineHeight },
      subtextStyle: { color: faint }
    },
    // A report's text is measured with no font at hand, and may be drawn wider.
    legend: { top: 4, textStyle: { color: text }, itemWidth: 18, itemHeight: 10, itemGap: 24 },
    // Drawn, not parsed as HTML, so users' text stays text.
    tooltip: {
      renderMode: 'richText',
      confine: true,
      backgroundColor: background,
      borderColor: line,
      textStyle: { color: text, fontSize: 12 }
    },
    grid: { left: 12, right: 20, top: 36, bottom: 10, outerBoundsMode: 'same', outerBoundsContain: 'all' },
    visualMap: { textStyle: { color: faint } },
    graph: { label: { color: text } },
    scatter: { label: { color: faint } },
    categoryAxis: axis,
    valueAxis: axis,
    logAxis: axis
  }
}

/** Two stacked lines that shade the space between `low` and `high`. */
export function band(name: string, low: number[], high: number[], color: string) {
  const edge = {
    type: 'line',
    name,
    stack: name,
    stackStrategy: 'all',
    color,
    symbol: 'none',
    lineStyle: { opacity: 0 },
    tooltip: { show: false },
    silent: true
  } as const
  return [
    { ...edge, data: low },
    { ...edge, data: high.map((value, at) => value - low[at]), areaStyle: { opacity: 0.18 } }
  ]
}
