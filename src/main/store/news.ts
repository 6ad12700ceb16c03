import { crc32 } from 'node:zlib'
import type { Headline } from '../market/delivery'
import { DAY_MS } from '../market/days'
import type { Publication } from '../market/sessions'
import { bytesOf, type Store } from './database'
import type { DataVersion } from './datasets'

/** One scorer's features, and the user's corrections of them, as they stood at some moment. */
export interface ScoreVersion {
  scorerId: number | null
  revision: number
}

export interface StoredItem extends Publication {
  id: number
  stockId: number
  headline: string
  features: Float32Array | null
  corrected: boolean
}

/** Returns a function that stores an item unless the data set has it, and gives its id. */
export function newsWriter({ db }: Store, { id: datasetId, version }: DataVersion) {
  const find = db
    .prepare('SELECT id FROM news WHERE stock_id = ? AND published_at = ? AND digest = ? AND headline = ?')
    .pluck()
  const insert = db.prepare(`
    INSERT INTO news (stock_id, published_at, digest, headline, time_known, dataset_id, version) VALUES (?, ?, ?, ?, ?, ?, ?)`)

  return (stockId: number, { publishedAt, timeKnown, headline }: Headline): { id: number; added: boolean } => {
    const identity = [stockId, publishedAt, crc32(headline), headline]
    const known = find.get(identity) as number | undefined
    return {
      id: known ?? Number(insert.run(identity, Number(timeKnown), datasetId, version).lastInsertRowid),
      added: !known
    }
  }
}

export function countNews({ db }: Store, { id, version }: DataVersion): Map<number, number> {
  const query = db.prepare<[number, number], [number, number]>(`
    SELECT id, (SELECT count(*) FROM news WHERE stock_id = stocks.id AND version <= ?) AS count FROM stocks
    WHERE dataset_id = ? AND count`)
  return new Map(query.raw().all(version, id))
}

export function publicationsOf({ db }: Store, stockId: number, version: number): Publication[] {
  // Only a midnight can be an unknown time, so the index answers for the rest, five times as fast. The half marks it.
  const query = db.prepare<[number, number], number>(
    `SELECT iif(published_at % ${DAY_MS} OR time_known, published_at, published_at + 0.5) FROM news
     WHERE stock_id = ? AND version <= ?`
  )
  return query
    .pluck()
    .all(stockId, version)
    .map((moment) => ({ publishedAt: Math.floor(moment), timeKnown: Number.isInteger(moment) }))
}

export function hasItem({ db }: Store, datasetId: number, id: number): boolean {
  return db.prepare('SELECT 1 FROM news WHERE id = ? AND dataset_id = ?').get(id, datasetId) !== undefined
}

export interface NewsFilter {
  stockIds?: number[]
  /** Moments in milliseconds; `before` is not included. */
  since?: number
  before?: number
  /** Text that the headline contains, whatever the case of its Latin letters. */
  search?: string
  scored?: boolean
  score?: { index: number; min: number; max: number }
  /** About this share of the items, chosen by their text, so the same ones each time. */
  share?: number
  /** Pages through the items in the order in which they were stored. */
  afterId?: number
  /** Newest first, unless `afterId` is given. Without a page, all items come oldest first. */
  page?: { offset: number; limit: number }
}

const latestOf = (scorer: string) =>
  `(SELECT features FROM news_features WHERE news_id = news.id AND scorer_id = ${scorer} AND revision <= @revision ORDER BY revision DESC)`
/** A correction that was taken back is an empty vector. Embeddings have no scores to correct. */
const CORRECTOR = `(SELECT id FROM scorers WHERE facts ->> 'kind' = 'manual'
  AND NOT EXISTS (SELECT 1 FROM scorers WHERE id = @scorerId AND facts ->> 'kind' = 'embedding'))`

function conditionsOf({ stockIds, since, before, search, scored, score, share, afterId }: NewsFilter): string[] {
  return [
    // The + keeps SQLite off the data set's index where a narrower one, or the order of ids, serves better.
    stockIds || afterId !== undefined ? '+dataset_id = @id' : 'dataset_id = @id',
    'version <= @version',
    stockIds && `stock_id IN (${stockIds.join()})`,
    since !== undefined && 'published_at >= @since',
    before !== undefined && 'published_at < @before',
    afterId !== undefined && 'id > @afterId',
    share && 'digest < @share * 4294967296',
    search && "headline LIKE @pattern ESCAPE '\\'",
    scored === true && 'coalesce(correction, own) NOT NULL',
    scored === false && 'own IS NULL',
    score && 'float_at(coalesce(correction, own), @index) BETWEEN @min - 1e-6 AND @max + 1e-6'
  ].filter((condition) => typeof condition === 'string' && condition !== '') as string[]
}

export function* readNews(
  { db }: Store,
  { id, version }: DataVersion,
  { scorerId, revision }: ScoreVersion,
  filter: NewsFilter = {}
): Generator<StoredItem> {
  const { page, score, afterId, search } = filter
  // Ties in time go by the text, not by the order of import, so that the same news always pools to the same numbers.
  const order = afterId !== undefined ? 'id' : page ? 'published_at DESC, digest DESC' : 'published_at, digest'
  const query = db.prepare<[object], [number, number, number, number, string, Buffer | null, Buffer | null]>(`
    SELECT id, stock_id, published_at, time_known, headline, ${latestOf('@scorerId')} AS own, nullif(${latestOf(CORRECTOR)}, x'') AS correction
    FROM news WHERE ${conditionsOf(filter).join(' AND ')} ORDER BY ${order} ${page ? 'LIMIT @limit OFFSET @offset' : ''}`)
  const pattern = `%${search?.replace(/[\\%_]/g, '\\$&')}%`
  const rows = query.raw().iterate({ ...filter, ...page, ...score, id, version, scorerId, revision, pattern })
  for (const [id, stockId, publishedAt, timeKnown, headline, own, correction] of rows) {
    const blob = correction ?? own
    yield {
      id,
      stockId,
      publishedAt,
      timeKnown: Boolean(timeKnown),
      headline,
      features: blob && new Float32Array(bytesOf(blob)),
      corrected: correction !== null
    }
  }
}
