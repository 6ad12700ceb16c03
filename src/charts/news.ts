import { SCORE_NAMES, SCORE_SCALES, type PriceHistory } from '@contract/datasets'
import type { Distributions, SentimentSeries } from '@contract/scoring'
import { fixed } from '@contract/wording'
import type { Option } from './render'
import { COLOURS } from './theme'

export function distributionChart({ counts, sampled }: Distributions, score: number): Option {
  const name = SCORE_NAMES[score]
  const [low, high] = SCORE_SCALES[name]
  return {
    tooltip: { valueFormatter: (share) => `${fixed(Number(share), 1)}%` },
    xAxis: {
      type: 'category',
      name,
      data: counts[score].map((_, step) => Number((low + (step * (high - low)) / 10).toFixed(1)))
    },
    yAxis: { type: 'value', name: 'Headlines, %' },
    series: { type: 'bar', name, data: counts[score].map((count) => (100 * count) / sampled) }
  }
}

export function sentimentChart({ dates, close, adjClose }: PriceHistory, sessions: SentimentSeries): Option {
  const sentiment = new Map(sessions.map((each) => [each.session, each.sentiment]))
  const scored = dates.filter((date) => sentiment.has(date))
  return {
    legend: {},
    grid: { bottom: 40 },
    tooltip: {
      trigger: 'axis',
      valueFormatter: (value) => (value === undefined ? 'no news' : fixed(Number(value), 2))
    },
    dataZoom: [
      { type: 'inside', startValue: scored.at(-250) ?? scored[0], endValue: scored.at(-1) },
      { type: 'slider', height: 20, bottom: 10, showDetail: false }
    ],
    xAxis: { type: 'category', name: 'Session', data: dates },
    yAxis: [
      { type: 'value', name: 'Adjusted close', scale: true },
      { type: 'value', name: 'Mean sentiment', min: -1, max: 1, splitLine: { show: false } }
    ],
    series: [
      {
        type: 'bar',
        name: 'Mean sentiment',
        yAxisIndex: 1,
        color: COLOURS.orange,
        data: dates.map((date) => sentiment.get(date))
      },
      {
        type: 'line',
        name: 'Adjusted close',
        color: COLOURS.blue,
        symbol: 'none',
        data: dates.map((_, day) => adjClose[day] || close[day])
      }
    ]
  }
}
