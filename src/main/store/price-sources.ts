import type { Action } from '../market/actions'
import type { Listing } from '../market/listings'
import type { Store } from './database'
import { heldIn, type DataVersion } from './datasets'

/** What a stock's files said that its bars do not hold, and that later imports need. */
export interface PriceSource {
  listings: Listing[]
  /** See `applyActions`. */
  edges: Action[]
}

/** By stock id, oldest first. */
export function readPriceSources({ db }: Store, version: DataVersion): Map<number, PriceSource[]> {
  const query = db.prepare<[number], { id: number; source: string }>(`
    SELECT id, source FROM price_sources JOIN stocks ON id = stock_id
    WHERE dataset_id = ? AND ${heldIn(version)} ORDER BY version`)
  const byStock = Map.groupBy(query.all(version.id), ({ id }) => id)
  return new Map([...byStock].map(([id, rows]) => [id, rows.map(({ source }) => JSON.parse(source) as PriceSource)]))
}

export function insertPriceSource({ db }: Store, stockId: number, version: number, source: PriceSource): void {
  db.prepare('INSERT INTO price_sources VALUES (?, ?, ?)').run(stockId, version, JSON.stringify(source))
}
