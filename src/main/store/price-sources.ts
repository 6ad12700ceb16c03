import { z } from 'zod'
import type { Action } from '../market/actions'
import type { Listing } from '../market/listings'
import type { Store } from './database'
import { heldIn, type DataVersion } from './datasets'
import { parseStored } from './stored-json'

/** What a stock's files said that its bars do not hold, and that later imports need. */
export interface PriceSource {
  listings: Listing[]
  /** See `applyActions`. */
  edges: Action[]
}

const listing = z.object({ ticker: z.string(), identifier: z.string().optional(), from: z.int(), to: z.int() })
/** Of an action, only the day is always there. */
const action = z.custom<Action>((value) => Number.isInteger((value as Action | null)?.day))
const storedSource = z.object({ listings: z.array(listing), edges: z.array(action) })

/** By stock id, oldest first. */
export function readPriceSources({ db }: Store, version: DataVersion): Map<number, PriceSource[]> {
  const query = db.prepare<[number], { id: number; source: string }>(`
    SELECT id, source FROM price_sources JOIN stocks ON id = stock_id
    WHERE dataset_id = ? AND ${heldIn(version)} ORDER BY version`)
  const byStock = Map.groupBy(query.all(version.id), ({ id }) => id)
  const toSource = ({ source }: { source: string }) =>
    parseStored(storedSource, source, "a stock's listings and actions")
  return new Map([...byStock].map(([id, rows]) => [id, rows.map(toSource)]))
}

export function insertPriceSource({ db }: Store, stockId: number, version: number, source: PriceSource): void {
  db.prepare('INSERT INTO price_sources VALUES (?, ?, ?)').run(stockId, version, JSON.stringify(source))
}
