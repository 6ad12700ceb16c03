import type { Stock } from '@contract/datasets'
import type { Repairs } from '@contract/health'
import type { Bar } from './bars'
import { repaired, verdictsOn, type Verdict } from './health'
import { merged } from './restatement'

/** A stock's history with new bars laid over it and the repairs made, and the verdicts that `repairs` adds. */
export function extendHistory(
  _stock: Stock,
  stored: Bar[],
  incoming: Bar[],
  earlier: Verdict[],
  repairs: Repairs & { date?: string }
) {
  const { bars, rescaledBy, doubtful } = merged(stored, incoming)
  const verdicts = verdictsOn(bars, repairs, earlier)
  return { bars: repaired(bars, [...earlier, ...verdicts]), verdicts, rescaledBy, doubtful }
}
