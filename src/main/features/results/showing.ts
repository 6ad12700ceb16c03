import type { Store } from '../../store/database'
import { freezeForecast, type NewForecast } from '../../store/journal'
import { recordLook, type Look } from '../../store/looks'

/**
 * A result that leaves a trace once the user has seen it. Working it out only reads: the command, export or call that
 * shows it passes it through `recordShown`.
 */
export interface Showing<Value> {
  value: Value
  /** At the test days. */
  looks?: Look[]
  /** For the journal. */
  frozen?: NewForecast
}

export function recordShown<Value>(store: Store, { value, looks = [], frozen }: Showing<Value>): Value {
  for (const look of looks) recordLook(store, look)
  if (frozen) freezeForecast(store, frozen)
  return value
}
