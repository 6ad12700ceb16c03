import type { Dataset } from '@contract/datasets'
import type { Split, Walk } from '@contract/runs'
import { GAP_DAYS } from '../../dataset/question'
import { BENCHMARKS } from '../../market/benchmarks'
import { fromIsoDate } from '../../market/days'
import { splitDays, type SplitDates } from '../../market/split'
import type { Store } from '../../store/database'
import { marketData } from './market-data'

/** A walk's point is a long test, so without dates it takes half the days. */
const WALK_SHARES: [number, number] = [0.4, 0.5]

type SplitRequest = Omit<SplitDates, 'shares'> & { walk?: Walk; stocks?: string[] }

/** For runs and experiments alike: at the dates asked for, or else the benchmark's, or else by shares of the days. */
export function splitOf(store: Store, dataset: Dataset, { walk, stocks, ...asked }: SplitRequest = {}): Split {
  const lastDay = asked.testTo ? fromIsoDate(asked.testTo) : Infinity
  const { days } = marketData(store, dataset).outlineOf(stocks ?? null)
  const published = dataset.benchmark ? BENCHMARKS[dataset.benchmark].dates : {}
  const dates = asked.validFrom || asked.testFrom || asked.testTo ? asked : published
  return splitDays(
    days.filter((day) => day <= lastDay),
    { ...dates, shares: walk && WALK_SHARES },
    GAP_DAYS
  )
}
