import { quantileSorted } from 'simple-statistics'
import { Random } from '../market/random'

const RESAMPLES = 2000

/** The 95% interval of a statistic when whole days are drawn again with replacement. The same days give the same one. */
export function resampledInterval<Day>(days: Day[], statistic: (sample: Day[]) => number): [number, number] {
  const random = Random.seeded(0)
  const draws = Array.from({ length: RESAMPLES }, () => statistic(days.map(() => random.pick(days)))).sort(
    (a, b) => a - b
  )
  return [quantileSorted(draws, 0.025), quantileSorted(draws, 0.975)]
}
