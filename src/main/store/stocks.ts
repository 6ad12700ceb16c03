import type { SeriesKind, Stock } from '@contract/datasets'
import { overlay, type Series } from '../market/bars'
import { kindOfTicker } from '../market/kinds'
import { bytesOf, toBlob, type Store } from './database'
import { heldIn, type DataVersion } from './datasets'

export type StoredStock = Stock & {
  id: number
  /** The ticker that this name stands for in news. */
  aliasOf: string | null
}

/** In ticker order. Some may have news and no prices. */
export function listStocks({ db }: Store, version: DataVersion): StoredStock[] {
  const query = db.prepare<[number], Omit<StoredStock, 'kind'> & { kind: SeriesKind | null }>(`
    SELECT id, ticker, company, sector, exchange, market_value AS marketValue, alias_of AS aliasOf,
      kind, delisted_on AS delistedOn
    FROM stocks JOIN stock_facts ON stock_id = id
    WHERE dataset_id = ? AND version = (SELECT max(version) FROM stock_facts WHERE stock_id = id AND ${heldIn(version)})
    ORDER BY ticker`)
  return query.all(version.id).map((stock) => ({ ...stock, kind: stock.kind ?? kindOfTicker(stock.ticker) }))
}

/** The stock that news is about, by the id that it is stored under. */
export function subjectsOf(stocks: StoredStock[]): Map<number, StoredStock> {
  const byTicker = new Map(stocks.map((stock) => [stock.ticker, stock]))
  return new Map(stocks.map((stock) => [stock.id, byTicker.get(stock.aliasOf ?? stock.ticker) as StoredStock]))
}

export function pricedIds({ db }: Store, version: DataVersion): Set<number> {
  const query = db.prepare<[number], number>(
    `SELECT stock_id FROM price_layers JOIN stocks ON id = stock_id WHERE dataset_id = ? AND ${heldIn(version)}`
  )
  return new Set(query.pluck().all(version.id))
}

/** Whether any version has had the stock, undone ones included. */
export function everHeld({ db }: Store, datasetId: number, ticker: string): boolean {
  return db.prepare('SELECT 1 FROM stocks WHERE dataset_id = ? AND ticker = ?').get(datasetId, ticker) !== undefined
}

/** Where these stocks traded in any version, undone ones included. */
export function everListed({ db }: Store, datasetId: number, tickers: string[]): Pick<Stock, 'kind' | 'exchange'>[] {
  const query = db.prepare<[number, string], Pick<Stock, 'kind' | 'exchange'>>(`
    SELECT DISTINCT 'stock' AS kind, exchange FROM stocks JOIN stock_facts ON stock_id = id
    WHERE dataset_id = ? AND ticker IN (SELECT value FROM json_each(?))`)
  return query.all(datasetId, JSON.stringify(tickers))
}

/** Adds the stock if it is new, and states its facts as of this version. */
export function saveStock({ db }: Store, { id, version }: DataVersion, stock: Omit<StoredStock, 'id'>): StoredStock {
  db.prepare('INSERT OR IGNORE INTO stocks (dataset_id, ticker) VALUES (?, ?)').run(id, stock.ticker)
  const stockId = db
    .prepare('SELECT id FROM stocks WHERE dataset_id = ? AND ticker = ?')
    .pluck()
    .get(id, stock.ticker) as number
  db.prepare('INSERT OR REPLACE INTO stock_facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)').run(
    stockId,
    version,
    stock.company,
    stock.sector,
    stock.exchange,
    stock.marketValue,
    stock.aliasOf,
    stock.kind,
    stock.delistedOn
  )
  return { ...stock, id: stockId }
}

export function readSeries({ db }: Store, stockId: number, version: DataVersion): Series {
  const query = db.prepare<[number], Buffer>(
    `SELECT bars FROM price_layers WHERE stock_id = ? AND ${heldIn(version)} ORDER BY version`
  )
  return overlay(
    query
      .pluck()
      .all(stockId)
      .map((blob) => new Float64Array(bytesOf(blob)))
  )
}

export function insertPriceLayer({ db }: Store, stockId: number, version: number, bars: Series): void {
  db.prepare('INSERT INTO price_layers VALUES (?, ?, ?)').run(stockId, version, toBlob(bars))
}
