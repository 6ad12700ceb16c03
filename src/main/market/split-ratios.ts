import { minBy } from 'es-toolkit'

const FORWARD = [2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100]
const SPLITS = [1.5, ...FORWARD, ...FORWARD.map((ratio) => 1 / ratio)]
/** The day's own move that may lie on top of a split. Real falls of a third are common, so 3-for-2 has to fit better. */
const slackOf = (divisor: number): number => (divisor === 1.5 ? 0.03 : 0.06)

/** The usual split that would turn a price into `ratio` times itself. */
export function splitBehind(ratio: number): number | undefined {
  const distance = (divisor: number) => Math.abs(Math.log(ratio * divisor))
  const nearest = minBy(SPLITS, distance) as number
  return distance(nearest) < slackOf(nearest) ? nearest : undefined
}

export const mayBeJump = (ratio: number): boolean => ratio < 0.7 || ratio > 1.8
