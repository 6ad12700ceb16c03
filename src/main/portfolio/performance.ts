import { mean, min, sampleStandardDeviation } from 'simple-statistics'
import type { Performance } from '@contract/results'

export function drawdownsOf(values: number[]): number[] {
  let peak = 1
  return values.map((value) => value / (peak = Math.max(peak, value)) - 1)
}

/** Eq. 18, on daily returns and with a risk-free rate of zero, with Mertens's (2002) 95% interval, which allows for fat tails. */
function sharpeOf(returns: number[]): { sharpe: number; interval: [number, number] } | undefined {
  const average = mean(returns)
  const deviation = returns.length > 1 ? sampleStandardDeviation(returns) : 0
  if (!(deviation > 1e-12)) return
  const sharpe = average / deviation
  const moment = (power: number) => mean(returns.map((each) => (each - average) ** power))
  const skewness = moment(3) / moment(2) ** 1.5
  const kurtosis = moment(4) / moment(2) ** 2
  const reach =
    1.96 * Math.sqrt(Math.max(0, 1 - skewness * sharpe + ((kurtosis - 1) / 4) * sharpe ** 2) / (returns.length - 1))
  return { sharpe, interval: [sharpe - reach, sharpe + reach] }
}

export function performanceOf(values: number[], sessionsPerYear: number): Performance {
  const rootOfYear = Math.sqrt(sessionsPerYear)
  const daily = sharpeOf(values.map((value, day) => value / (values[day - 1] ?? 1) - 1 || 0))
  return {
    apv: values[values.length - 1],
    sharpe: daily?.sharpe ?? null,
    sharpeInterval: daily?.interval ?? null,
    annualSharpe: daily ? daily.sharpe * rootOfYear : null,
    annualSharpeInterval: daily ? [daily.interval[0] * rootOfYear, daily.interval[1] * rootOfYear] : null,
    maxDrawdown: min(drawdownsOf(values)),
    values
  }
}

/** By month, as 2024-03. */
export function monthlyReturns(dates: string[], values: number[]): Map<string, number> {
  const ends = [...new Map(dates.map((date, day) => [date.slice(0, 7), values[day]]))]
  return new Map(ends.map(([month, value], at) => [month, value / (at ? ends[at - 1][1] : 1) - 1 || 0]))
}
