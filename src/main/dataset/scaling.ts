import type { Span } from '../market/split'

/** A stock with fewer training days than this borrows the scale of the others. */
const MIN_OWN_DAYS = 20

export interface Moments {
  count: number
  mean: number
  deviation: number
}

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
