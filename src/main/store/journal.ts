import { z } from 'zod'
import type { Day } from '../market/days'
import { bytesOf, now, toBlob, type Store } from './database'
import { parseStored } from './stored-json'

export interface FrozenForecast {
  runId: number
  run: string
  madeAt: string
  lastDay: Day
  /** The session that it was made for; null in entries from before that was stored. */
  day: Day | null
  tickers: string[]
  probability: Float32Array
}

export type NewForecast = Omit<FrozenForecast, 'madeAt'> & { datasetId: number }

/** Entries are never changed, and outlive their run. The same forecast again adds none. */
export function freezeForecast({ db }: Store, forecast: NewForecast): void {
  const { datasetId, runId, run, lastDay, day, tickers, probability } = forecast
  const last = db
    .prepare<[number, number], Buffer>(
      'SELECT probability FROM journal WHERE run_id = ? AND last_day = ? ORDER BY id DESC'
    )
    .pluck()
    .get(runId, lastDay)
  if (last?.equals(toBlob(probability))) return
  db.prepare(
    'INSERT INTO journal (dataset_id, run_id, run, made_at, last_day, day, tickers, probability) VALUES (?, ?, ?, ?, ?, ?, ?, ?)'
  ).run(datasetId, runId, run, now(), lastDay, day, JSON.stringify(tickers), toBlob(probability))
}

const tickerList = z.array(z.string())

/** Newest first. */
export function readJournal({ db }: Store, datasetId: number): FrozenForecast[] {
  const query = db.prepare<
    [number],
    Omit<FrozenForecast, 'tickers' | 'probability'> & { tickers: string; probability: Buffer }
  >(`
    SELECT run_id AS runId, run, made_at AS madeAt, last_day AS lastDay, day, tickers, probability FROM journal
    WHERE dataset_id = ? ORDER BY id DESC`)
  return query.all(datasetId).map((row) => ({
    ...row,
    tickers: parseStored(tickerList, row.tickers, `a forecast of the run "${row.run}"`),
    probability: new Float32Array(bytesOf(row.probability))
  }))
}
