import { mean, sampleStandardDeviation } from 'simple-statistics'
import type { Performance } from '@contract/results'
import { resampledInterval } from '../evaluation/resampling'

/** Eq. 18, on daily returns and with a risk-free rate of zero. */
const sharpeOf = (returns: number[]): number => mean(returns) / sampleStandardDeviation(returns)

export function performanceOf(values: number[]): Performance {
  const returns = values.map((value, day) => value / (values[day - 1] ?? 1) - 1)
  const varies = new Set(returns).size > 1
  const finiteSharpe = (sample: number[]) => (new Set(sample).size > 1 ? sharpeOf(sample) : 0)
  return {
    apv: values[values.length - 1],
    sharpe: varies ? sharpeOf(returns) : null,
    sharpeInterval: varies ? resampledInterval(returns, finiteSharpe) : null,
    values
  }
}
