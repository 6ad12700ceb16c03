import type { Stock } from '@contract/datasets'
import { overlay, type Series } from '../market/bars'
import { bytesOf, toBlob, type Store } from './database'
import type { DataVersion } from './datasets'

export type StoredStock = Stock & { id: number }

/** In ticker order. Some may have news and no prices. */
export function listStocks({ db }: Store, { id, version }: DataVersion): StoredStock[] {
  const query = db.prepare<[number, number], StoredStock>(`
    SELECT id, ticker, company, sector, exchange, market_value AS marketValue FROM stocks JOIN stock_facts ON stock_id = id
    WHERE dataset_id = ? AND version = (SELECT max(version) FROM stock_facts WHERE stock_id = id AND version <= ?)
    ORDER BY ticker`)
  return query.all(id, version)
}

/** Adds the stock if it is new, and states its facts as of this version. */
export function saveStock({ db }: Store, { id, version }: DataVersion, stock: Stock): StoredStock {
  db.prepare('INSERT OR IGNORE INTO stocks (dataset_id, ticker) VALUES (?, ?)').run(id, stock.ticker)
  const stockId = db
    .prepare('SELECT id FROM stocks WHERE dataset_id = ? AND ticker = ?')
    .pluck()
    .get(id, stock.ticker) as number
  db.prepare('INSERT INTO stock_facts VALUES (?, ?, ?, ?, ?, ?)').run(
    stockId,
    version,
    stock.company,
    stock.sector,
    stock.exchange,
    stock.marketValue
  )
  return { ...stock, id: stockId }
}

export function readSeries({ db }: Store, stockId: number, version: number): Series {
  const query = db.prepare<[number, number], Buffer>(
    'SELECT bars FROM price_layers WHERE stock_id = ? AND version <= ? ORDER BY version'
  )
  return overlay(
    query
      .pluck()
      .all(stockId, version)
      .map((blob) => new Float64Array(bytesOf(blob)))
  )
}

export function insertPriceLayer({ db }: Store, stockId: number, version: number, bars: Series): void {
  db.prepare('INSERT INTO price_layers VALUES (?, ?, ?)').run(stockId, version, toBlob(bars))
}
