import { scorerFacts, scorerSpec, type ScorerFacts, type ScorerSpec } from '@contract/scoring'
import { digestOf, keyOf } from '../scoring/scorer'
import { bytesOf, toBlob, type Store } from './database'
import { parseStored } from './stored-json'

export type StoredScorer = ScorerFacts & { id: number; scored: number }

/** `weights` are a distilled scorer's. */
export function saveScorer(store: Store, facts: ScorerFacts, weights?: Float32Array): number {
  const known = findScorerId(store, facts)
  const insert = store.db.prepare(
    'INSERT INTO scorers (key, facts, weights) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET key = key RETURNING id'
  )
  return known ?? (insert.pluck().get(keyOf(facts), JSON.stringify(facts), weights ? toBlob(weights) : null) as number)
}

/** Call it whenever a scorer is put to work, since its files may have moved. A teacher's recipe is its distillation's. */
export function saveRecipe({ db }: Store, scorerId: number, recipe: ScorerSpec): void {
  db.prepare(
    'UPDATE scorers SET recipe = ?, last_use = (SELECT coalesce(max(last_use), 0) + 1 FROM scorers) WHERE id = ?'
  ).run(JSON.stringify(recipe), scorerId)
}

/** Scores that were imported have no recipe, nor has a scorer of an earlier format that no job told of. */
export function readScorer({ db }: Store, scorerId: number): { facts: ScorerFacts; recipe: ScorerSpec | null } {
  const query = db.prepare("SELECT facts, coalesce(recipe, 'null') AS recipe FROM scorers WHERE id = ?")
  const { facts, recipe } = query.get(scorerId) as Record<'facts' | 'recipe', string>
  return {
    facts: parseStored(scorerFacts, facts, `scorer ${scorerId}`),
    recipe: parseStored(scorerSpec.nullable(), recipe, `the recipe of scorer ${scorerId}`)
  }
}

export function lastUsedScorerId({ db }: Store): number | undefined {
  return db.prepare<[], number>('SELECT id FROM scorers WHERE last_use NOT NULL ORDER BY last_use DESC').pluck().get()
}

export function findScorerId({ db }: Store, facts: ScorerFacts): number | null {
  return (db.prepare('SELECT id FROM scorers WHERE key = ?').pluck().get(keyOf(facts)) as number | undefined) ?? null
}

export function hasRunWith({ db }: Store, datasetId: number, scorerId: number | null): boolean {
  return db.prepare('SELECT 1 FROM runs WHERE dataset_id = ? AND scorer_id = ?').get(datasetId, scorerId) !== undefined
}

export function readWeights({ db }: Store, scorerId: number): Float32Array {
  return new Float32Array(
    bytesOf(db.prepare('SELECT weights FROM scorers WHERE id = ?').pluck().get(scorerId) as Buffer)
  )
}

/** Those that have scored some of the data set, the last at work first. */
export function listScorers({ db }: Store, datasetId: number): StoredScorer[] {
  const query = db.prepare<[number], { id: number; scored: number; facts: string }>(`
    SELECT id, scored, facts FROM scorers JOIN scorer_totals ON scorer_id = id
    WHERE dataset_id = ? AND facts ->> 'kind' != 'manual' ORDER BY revision DESC`)
  return query
    .all(datasetId)
    .map(({ facts, ...row }) => ({ ...parseStored(scorerFacts, facts, `scorer ${row.id}`), ...row }))
}

export function latestRevision({ db }: Store): number {
  return db.prepare('SELECT coalesce(max(revision), 0) FROM news_features').pluck().get() as number
}

/** Stores the features that differ from what the scorer last gave, and returns how many did. Call it in a transaction. */
export function saveFeatures(
  store: Store,
  datasetId: number,
  scorerId: number,
  items: { id: number; features: Float32Array }[]
): number {
  const { db } = store
  const latest = db
    .prepare('SELECT features FROM news_features WHERE news_id = ? AND scorer_id = ? ORDER BY revision DESC')
    .pluck()
  const insert = db.prepare('INSERT INTO news_features (news_id, scorer_id, features) VALUES (?, ?, ?)')
  let changed = 0
  let fresh = 0
  for (const { id, features } of items) {
    const before = latest.get(id, scorerId) as Buffer | undefined
    if (before?.equals(toBlob(features))) continue
    insert.run(id, scorerId, toBlob(features))
    changed++
    fresh += Number(features.length > 0) - Number(Boolean(before?.length))
  }
  const total = db.prepare(`
    INSERT INTO scorer_totals VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET scored = scored + excluded.scored, revision = excluded.revision`)
  if (changed) total.run(datasetId, scorerId, fresh, latestRevision(store))
  return changed
}

/** A slow scorer's results by the text that it read, shared by all data sets. */
export function scoreCache({ db }: Store, scorerId: number | null) {
  const find = db.prepare('SELECT features FROM score_cache WHERE scorer_id = ? AND text_digest = ?').pluck()
  const insert = db.prepare('INSERT OR IGNORE INTO score_cache VALUES (?, ?, ?)')
  const digest = (text: string) => Buffer.from(digestOf(text), 'hex')
  return {
    get(text: string): Float32Array | undefined {
      const blob = find.get(scorerId, digest(text)) as Buffer | undefined
      return blob && new Float32Array(bytesOf(blob))
    },
    set: (text: string, features: Float32Array) => void insert.run(scorerId, digest(text), toBlob(features))
  }
}
