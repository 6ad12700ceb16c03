import type { Benchmark } from '@contract/datasets'
import type { Settings } from '@contract/settings'
import benchmarks from '@resources/benchmarks.json'
import type { SplitDates } from './split'

interface BenchmarkFacts {
  dates: SplitDates
  exchange: string
  timezone?: string
  /** Where on GitHub it is published, and the folder there that holds it. */
  home?: { repository: string; revision: string; folder?: string }
  /** The ticker of the prices, where the news has another. */
  newsNames?: Record<string, string>
  paperFeatures: Settings['priceFeatures']
}

/** The paper's Table 3. */
export const BENCHMARKS = benchmarks as Record<Benchmark, BenchmarkFacts>
