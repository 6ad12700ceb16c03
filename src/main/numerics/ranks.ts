/** From the middle rank. Ties share the mean of theirs. */
export function centredRanks(values: number[]): number[] {
  const sorted = Float64Array.from(values).sort()
  const ranks = new Map<number, number>()
  for (let first = 0, next; first < sorted.length; first = next) {
    for (next = first + 1; sorted[next] === sorted[first];) next++
    ranks.set(sorted[first], (first + next - sorted.length) / 2)
  }
  return values.map((value) => ranks.get(value) as number)
}

const dot = (a: number[], b: number[]): number => a.reduce((sum, value, at) => sum + value * b[at], 0)

/** Spearman's correlation of two lists of centred ranks; NaN where either does not vary. */
export const rankCorrelation = (x: number[], y: number[]): number => dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y))
