import type { Store } from './database'
import { heldIn, storedUndoRecord, type DataVersion, type UndoRecord } from './datasets'
import { readAnswers, saveAnswers } from './decisions'
import { latestRevision } from './scores'
import { parseStored } from './stored-json'

/** Call it before a version is written, and its result afterwards. */
export function undoRecorder(store: Store, datasetId: number): () => UndoRecord {
  const answers = [...readAnswers(store, datasetId)]
  const revision = latestRevision(store)
  return () => ({ answers, revisions: [revision, latestRevision(store)] })
}

/** Headlines that stay get their earlier scores as a new revision. An empty vector says that they had none. */
function restoreScores({ db }: Store, next: DataVersion, [before, after]: UndoRecord['revisions']): void {
  db.prepare(
    `
    INSERT INTO news_features (news_id, scorer_id, features)
    SELECT news_id, scorer_id, coalesce((
      SELECT features FROM news_features
      WHERE news_id = undone.news_id AND scorer_id = undone.scorer_id AND revision <= @before ORDER BY revision DESC
    ), x'')
    FROM news_features AS undone JOIN news ON id = news_id
    WHERE revision > @before AND revision <= @after AND ${heldIn(next)}`
  ).run({ before, after })
}

function recountScores({ db }: Store, next: DataVersion): void {
  db.prepare(
    `
    UPDATE scorer_totals SET scored = (
      SELECT count(*) FROM news WHERE dataset_id = @id AND ${heldIn(next)} AND (
        SELECT length(features) FROM news_features
        WHERE news_id = news.id AND scorer_id = scorer_totals.scorer_id ORDER BY revision DESC
      )
    ) WHERE dataset_id = @id`
  ).run({ id: next.id })
  db.prepare('DELETE FROM scorer_totals WHERE dataset_id = ? AND NOT scored').run(next.id)
}

/** From `next` on, the rows of version `undone` no longer count. None is removed, so earlier versions read as ever. */
export function markUndone(store: Store, undone: number, next: DataVersion): void {
  const { db } = store
  const written = db
    .prepare('UPDATE dataset_versions SET undone_in = ? WHERE dataset_id = ? AND version = ? RETURNING undo_record')
    .pluck()
    .get(next.version, next.id, undone) as string | null
  const record = written && parseStored(storedUndoRecord, written, `what version ${undone} changed`)
  if (record) restoreScores(store, next, record.revisions)
  recountScores(store, next)

  // Versions of earlier formats kept no record. To be asked again is safer than to keep a wrong answer.
  db.prepare('DELETE FROM import_answers WHERE dataset_id = ?').run(next.id)
  for (const [signature, answers] of record ? record.answers : []) saveAnswers(store, next.id, signature, answers)
}
