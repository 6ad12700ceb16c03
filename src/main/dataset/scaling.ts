import * as tf from '@tensorflow/tfjs-core'
import { range } from 'es-toolkit'
import type { Span } from '../market/split'

/** In standard deviations. A value past this is more often a data error than a move. */
const CLIP = 8

/** A stock with fewer training days than this borrows the scale of the others. */
const MIN_OWN_DAYS = 20

export interface Moments {
  count: number
  mean: number
  deviation: number
}

/** For each kind of value, [feature][stock]. */
export type Scaling = Record<'prices' | 'news' | 'moves', Moments[][]>

function momentsOf(rows: Float64Array[], { start, end }: Span): Moments {
  let count = 0
  let total = 0
  let squares = 0
  for (const row of rows) {
    for (let day = start; day < end; day++) {
      if (!Number.isFinite(row[day])) continue
      count++
      total += row[day]
      squares += row[day] ** 2
    }
  }
  const mean = total / count
  return { count, mean, deviation: Math.sqrt(squares / count - mean ** 2) }
}

/** For each stock's row, the moments that standardise it: its own or all stocks', over the training days alone. */
export function fitScale(rows: Float64Array[], train: Span, kind: 'own' | 'pooled'): Moments[] {
  const pooled = momentsOf(rows, train)
  return rows.map((row) => {
    const own = momentsOf([row], train)
    return kind === 'own' && own.count >= MIN_OWN_DAYS ? own : pooled
  })
}

/** What never varied in training stays zero. */
const varied = ({ deviation }: Moments): boolean => deviation > 1e-7

/** (x − mean) / deviation. It is linear, so the mean of a day's scores is the score of their mean. */
export const standardScore = (value: number, moments: Moments): number =>
  varied(moments) ? (value - moments.mean) / moments.deviation : 0

/** A value as the model reads it. */
export const standardise = (value: number, moments: Moments): number =>
  Math.max(-CLIP, Math.min(CLIP, standardScore(value, moments)))

/** `standardise` inside a program. `raw` is [stock, day, feature] and `scale` is [feature][stock]. */
export function standardiseTensor(raw: tf.Tensor, scale: Moments[][]): tf.Tensor {
  const [stocks, , width] = raw.shape as number[]
  const moments = range(stocks).flatMap((stock) => scale.map((feature) => feature[stock]))
  const means = moments.map((each) => (varied(each) ? each.mean : 0))
  const inverses = moments.map((each) => (varied(each) ? 1 / each.deviation : 0))
  const scores = tf.mul(tf.sub(raw, tf.tensor(means, [stocks, 1, width])), tf.tensor(inverses, [stocks, 1, width]))
  return tf.add(tf.sub(scores, tf.relu(tf.sub(scores, CLIP))), tf.relu(tf.sub(-CLIP, scores)))
}
