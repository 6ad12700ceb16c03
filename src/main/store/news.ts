import { crc32 } from 'node:zlib'
import { folded } from '@contract/folding'
import { DAY_MS } from '../market/days'
import type { Headline } from '../market/delivery'
import type { Publication } from '../market/sessions'
import { bytesOf, type Store } from './database'
import { heldIn, type DataVersion } from './datasets'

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
    .prepare(
      `SELECT id FROM news WHERE stock_id = ? AND published_at = ? AND digest = ? AND headline = ?
       AND ${heldIn({ id: datasetId, version })}`
    )
    .pluck()
  const insert = db.prepare(`
    INSERT INTO news (stock_id, published_at, digest, headline, time_known, dataset_id, version) VALUES (?, ?, ?, ?, ?, ?, ?)`)

  return (stockId: number, { publishedAt, timeKnown, headline, written }: Headline): { id: number; added: boolean } => {
    const identityOf = (text: string) => [stockId, publishedAt, crc32(text), text]
    const identity = identityOf(headline)
    // Earlier versions stored headlines with their HTML entities.
    const known = (find.get(identity) ?? (written && find.get(identityOf(written)))) as number | undefined
    return {
      id: known ?? Number(insert.run(identity, Number(timeKnown), datasetId, version).lastInsertRowid),
      added: !known
    }
  }
}

export function countNews({ db }: Store, { id, version }: DataVersion): Map<number, number> {
  const query = db.prepare<[number], [number, number]>(`
    SELECT id, (SELECT count(*) FROM news WHERE stock_id = stocks.id AND ${heldIn({ id, version })}) AS count FROM stocks
    WHERE dataset_id = ? AND count`)
  return new Map(query.raw().all(id))
}

export function publicationsOf({ db }: Store, stockId: number, version: DataVersion): Publication[] {
  // Only a midnight can be an unknown time, so the index answers for the rest, five times as fast. The half marks it.
  const query = db.prepare<[number], number>(
    `SELECT iif(published_at % ${DAY_MS} OR time_known, published_at, published_at + 0.5) FROM news
     WHERE stock_id = ? AND ${heldIn(version)}`
  )
  return query
    .pluck()
    .all(stockId)
    .map((moment) => ({ publishedAt: Math.floor(moment), timeKnown: Number.isInteger(moment) }))
}

export function hasItem({ db }: Store, datasetId: number, id: number): boolean {
  return db.prepare('SELECT 1 FROM news WHERE id = ? AND dataset_id = ?').get(id, datasetId) !== undefined
}

/** Some stocks' items that have a time of day, or that have none, from one moment to before another. */
export interface PublicationWindow {
  stockIds: number[]
  timeKnown: boolean
  since: number
  before: number
}

export interface NewsFilter {
  ids?: number[]
  stockIds?: number[]
  /** Moments in milliseconds; `before` is not included. */
  since?: number
  before?: number
  /** An item has to be in one of these. */
  windows?: PublicationWindow[]
  /** Text that the headline contains, whatever the case and accents of either. */
  search?: string
  scored?: boolean
  score?: { index: number; min: number; max: number }
  /** About this share of the items, chosen by their text, so the same ones each time. */
  share?: number
  /** Pages through the items in the order in which they were stored. */
  afterId?: number
  /** Without it, a page comes newest first, and all items oldest first. */
  order?: { by: 'time' | 'headline'; descending: boolean }
  page?: { offset: number; limit: number }
}

/** An empty vector stands for scores that were taken back. */
const latestOf = (scorer: string) =>
  `(SELECT features FROM news_features WHERE news_id = news.id AND scorer_id = ${scorer} AND revision <= @revision ORDER BY revision DESC)`
/** Embeddings have no scores to correct. */
const CORRECTOR = `(SELECT id FROM scorers WHERE facts ->> 'kind' = 'manual'
  AND NOT EXISTS (SELECT 1 FROM scorers WHERE id = @scorerId AND facts ->> 'kind' = 'embedding'))`

/** SQLite folds the case of ASCII itself, and much faster than a call back to JavaScript can. */
const CONTAINS = `iif(octet_length(headline) = length(headline), headline, folded(headline)) LIKE @pattern ESCAPE '\\'`

function withinAny(windows: PublicationWindow[]): string {
  const moments = (since: number, before: number) => `published_at >= ${since} AND published_at < ${before}`
  const each = windows.map(
    ({ stockIds, timeKnown, since, before }) =>
      `${moments(since, before)} AND time_known = ${Number(timeKnown)} AND stock_id IN (${stockIds.join()})`
  )
  // The span of them all is what an index can serve, and the + keeps SQLite to that.
  const span = moments(Math.min(...windows.map(({ since }) => since)), Math.max(...windows.map(({ before }) => before)))
  return `${span} AND +(${each.join(' OR ')})`
}

function conditionsOf(filter: NewsFilter): string[] {
  const { ids, stockIds, since, before, windows, search, scored, score, share, afterId } = filter
  return [
    // The + keeps SQLite off the data set's index where a narrower one, or the order of ids, serves better.
    ids || stockIds || afterId !== undefined ? '+dataset_id = @id' : 'dataset_id = @id',
    ids && `id IN (${ids.join()})`,
    stockIds && `stock_id IN (${stockIds.join()})`,
    since !== undefined && 'published_at >= @since',
    before !== undefined && 'published_at < @before',
    windows?.length && withinAny(windows),
    afterId !== undefined && 'id > @afterId',
    share && 'digest < @share * 4294967296',
    search && CONTAINS,
    scored === true && 'coalesce(correction, own) NOT NULL',
    scored === false && 'own IS NULL',
    score && 'float_at(coalesce(correction, own), @index) BETWEEN @min - 1e-6 AND @max + 1e-6'
  ].filter((condition) => typeof condition === 'string' && condition !== '') as string[]
}

function orderOf({ afterId, page, order = { by: 'time', descending: Boolean(page) } }: NewsFilter): string {
  if (afterId !== undefined) return 'id'
  const way = order.descending ? 'DESC' : 'ASC'
  // Ties in time go by the text, not by the order of import, so that the same news always pools to the same numbers.
  const byTime = `published_at ${way}, digest ${way}`
  return order.by === 'time' ? byTime : `headline COLLATE NOCASE ${way}, ${byTime}`
}

/** The query for the items that pass a filter, and its parameters. */
function selection({ db }: Store, dataVersion: DataVersion, scores: ScoreVersion, filter: NewsFilter) {
  const { page, score, search = '' } = filter
  if (search) db.function('folded', { deterministic: true }, folded)
  const sql = `
    SELECT id, stock_id, published_at, time_known, headline,
      nullif(${latestOf('@scorerId')}, x'') AS own, nullif(${latestOf(CORRECTOR)}, x'') AS correction
    FROM news WHERE ${[heldIn(dataVersion), ...conditionsOf(filter)].join(' AND ')}
    ORDER BY ${orderOf(filter)} ${page ? 'LIMIT @limit OFFSET @offset' : ''}`
  const pattern = `%${folded(search).replace(/[\\%_]/g, '\\$&')}%`
  return { sql, parameters: { ...filter, ...page, ...score, ...scores, id: dataVersion.id, pattern } }
}

export function readNewsIds(store: Store, version: DataVersion, scores: ScoreVersion, filter: NewsFilter): number[] {
  const { sql, parameters } = selection(store, version, scores, filter)
  return JSON.parse(
    store.db.prepare(`SELECT json_group_array(id) FROM (${sql})`).pluck().get(parameters) as string
  ) as number[]
}

/** One score of every item, by id, as corrected; NaN where there is none. In bulk, this is far faster than by row. */
export function readScoreColumn({ db }: Store, scores: ScoreVersion, index: number): Float32Array {
  const size = db.prepare('SELECT coalesce(max(id), 0) + 1 FROM news').pluck().get() as number
  const [own, corrections] = ['@scorerId', CORRECTOR].map((scorer) => {
    const query = db.prepare<[object], [string, string | null]>(`
      SELECT json_group_array(news_id), group_concat(iif(length(features), hex(substr(features, 4 * @index + 1, 4)), 'ffffffff'), '')
      FROM (SELECT news_id, features FROM news_features WHERE scorer_id = ${scorer} AND revision <= @revision ORDER BY revision)`)
    const [ids, hex] = query.raw().get({ ...scores, index }) as [string, string | null]
    const values = new Float32Array(bytesOf(Buffer.from(hex ?? '', 'hex')))
    const column = new Float32Array(size).fill(NaN)
    for (const [at, id] of (JSON.parse(ids) as number[]).entries()) column[id] = values[at]
    return column
  })
  return corrections.map((score, id) => (Number.isNaN(score) ? own[id] : score))
}

export function* readNews(
  store: Store,
  version: DataVersion,
  scores: ScoreVersion,
  filter: NewsFilter = {}
): Generator<StoredItem> {
  const { sql, parameters } = selection(store, version, scores, filter)
  const query = store.db.prepare<[object], [number, number, number, number, string, Buffer | null, Buffer | null]>(sql)
  const rows = query.raw().iterate(parameters)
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
