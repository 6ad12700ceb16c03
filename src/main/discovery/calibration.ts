import { errorFunction, mean, probit } from 'simple-statistics'

/** The decoys' strongest results that the tail is fitted to. */
const TAIL_COUNT = 25
/** Far out, the tail of χ² with one degree of freedom falls by e over about this much. */
const CHI_SQUARED_SCALE = 1.85

/** An edge with too few days to be tested has a z² of exactly zero. */
function sortedTested(all: Float32Array[]): Float32Array {
  const joined = new Float32Array(all.length * all[0].length)
  all.forEach((each, index) => joined.set(each, index * each.length))
  const sorted = joined.sort()
  return sorted.subarray(sorted.lastIndexOf(0) + 1)
}

/** The chance of a z² this large where there is no edge. */
export const chanceOf = (zSquared: number): number => Math.min(1, 1 - errorFunction(Math.sqrt(zSquared / 2)))

/**
 * A target's parents are chosen on the days that then test them, so z² may run higher than χ² even where there is no
 * edge. The decoys show by how much. Returns a function that shrinks z² until theirs look like χ².
 */
export function calibrateOn(decoys: Float32Array[]): (zSquared: number) => number {
  const sorted = sortedTested(decoys)
  const count = Math.min(TAIL_COUNT, Math.floor(sorted.length / 10))
  if (!count) return (zSquared) => zSquared

  const knee = sorted[sorted.length - count - 1]
  const tailScale = mean([...sorted.subarray(-count)]) - knee
  const bulk = Math.min(1, probit(1 - count / sorted.length / 2) ** 2 / knee)
  const tail = Math.min(1, CHI_SQUARED_SCALE / tailScale)
  return (zSquared) => bulk * Math.min(zSquared, knee) + tail * Math.max(0, zSquared - knee)
}
