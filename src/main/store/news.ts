import { crc32 } from 'node:zlib'
import type { Headline } from '../market/delivery'
import type { Publication } from '../market/sessions'
import { bytesOf, toBlob, type Store } from './database'
import type { DataVersion } from './datasets'

export interface Scorer {
  /** Names all that determines its output. */
  key: string
  label: string
  width: number
}

/** One scorer's features as they stood at some moment. */
export interface ScoreVersion {
  scorerId: number | null
  revision: number
}

export interface StoredItem extends Publication {
  stockId: number
  headline: string
  features: Float32Array | null
}

export function saveScorer({ db }: Store, scorer: Scorer): number {
  db.prepare('INSERT OR IGNORE INTO scorers (key, label, width) VALUES (@key, @label, @width)').run(scorer)
  return db.prepare('SELECT id FROM scorers WHERE key = ?').pluck().get(scorer.key) as number
}

/** Returns a function that stores an item and its features, and says which of the two were new. */
export function newsWriter({ db }: Store, version: number, scorerId: number) {
  const find = db
    .prepare('SELECT id FROM news WHERE stock_id = ? AND published_at = ? AND digest = ? AND headline = ?')
    .pluck()
  const insert = db.prepare(
    'INSERT INTO news (stock_id, published_at, digest, headline, time_known, version) VALUES (?, ?, ?, ?, ?, ?)'
  )
  const latest = db
    .prepare('SELECT features FROM news_features WHERE news_id = ? AND scorer_id = ? ORDER BY revision DESC')
    .pluck()
  const score = db.prepare('INSERT INTO news_features (news_id, scorer_id, features) VALUES (?, ?, ?)')

  return (stockId: number, { publishedAt, timeKnown, headline, features }: Headline) => {
    const identity = [stockId, publishedAt, crc32(headline), headline]
    const known = find.get(identity) as number | undefined
    const id = known ?? insert.run(identity, Number(timeKnown), version).lastInsertRowid
    const scored = features !== undefined && !(latest.get(id, scorerId) as Buffer | undefined)?.equals(toBlob(features))
    if (scored) score.run(id, scorerId, toBlob(features))
    return { added: known === undefined, scored }
  }
}

const IN_VERSION = 'news JOIN stocks ON stocks.id = stock_id WHERE dataset_id = @id AND version <= @version'

export function countNews({ db }: Store, { id, version }: DataVersion): Map<number, number> {
  const query = db.prepare<[object], [number, number]>(`SELECT stock_id, count(*) FROM ${IN_VERSION} GROUP BY stock_id`)
  return new Map(query.raw().all({ id, version }))
}

/** The scorer that has scored the most items published before a moment, as it stands now. */
export function leadingScores(
  { db }: Store,
  { id, version }: DataVersion,
  before = Number.MAX_SAFE_INTEGER
): ScoreVersion & { count: number } {
  const leader = db.prepare<[object], { scorerId: number; count: number }>(`
    SELECT scorer_id AS scorerId, count(DISTINCT news_id) AS count FROM news_features
    WHERE news_id IN (SELECT news.id FROM ${IN_VERSION} AND published_at < @before)
    GROUP BY scorer_id ORDER BY count DESC, scorer_id DESC`)
  const revision = latestRevision({ db })
  return { scorerId: null, count: 0, ...leader.get({ id, version, before }), revision }
}

export function latestRevision({ db }: Pick<Store, 'db'>): number {
  return db.prepare('SELECT coalesce(max(revision), 0) FROM news_features').pluck().get() as number
}

export interface NewsFilter {
  stockId?: number
  scoredOnly?: boolean
  /** Newest first; without a page, all items come oldest first. */
  page?: { offset: number; limit: number }
}

export function* readNews(
  { db }: Store,
  { id, version }: DataVersion,
  scores: ScoreVersion,
  filter: NewsFilter = {}
): Generator<StoredItem> {
  const query = db.prepare<[object], [number, number, number, string, Buffer | null]>(`
    SELECT stock_id, published_at, time_known, headline, (
      SELECT features FROM news_features WHERE news_id = news.id AND scorer_id = @scorerId AND revision <= @revision
      ORDER BY revision DESC
    ) AS features
    FROM ${IN_VERSION} ${filter.stockId ? 'AND stock_id = @stockId' : ''} ${filter.scoredOnly ? 'AND features NOT NULL' : ''}
    ORDER BY ${filter.page ? 'published_at DESC, digest DESC LIMIT @limit OFFSET @offset' : 'published_at, ticker, digest'}`)
  const rows = query.raw().iterate({ id, version, ...scores, stockId: filter.stockId, ...filter.page })
  for (const [stockId, publishedAt, timeKnown, headline, blob] of rows) {
    yield {
      stockId,
      publishedAt,
      timeKnown: Boolean(timeKnown),
      headline,
      features: blob && new Float32Array(bytesOf(blob))
    }
  }
}
