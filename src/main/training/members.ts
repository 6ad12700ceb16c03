import { range } from 'es-toolkit'
import type { Settings } from '@contract/settings'
import type { Span } from '../market/split'
import type { Problem } from './problem'

/** What sets one of a run's models apart. Each draws from its own stream of the run's seed. */
export type MemberPlan =
  | { role: 'seed' }
  /** Sees the sources' training days turned by a share of their length, and trains for as long as its twin did. */
  | { role: 'decoy'; turn: number; twin: number }

export function planMembers({ seeds, decoys, fitReturns }: Settings): MemberPlan[] {
  const decoy = (index: number) => ({ role: 'decoy', turn: (index + 1) / (decoys + 1), twin: index % seeds }) as const
  return [...range(seeds).map(() => ({ role: 'seed' }) as const), ...range(fitReturns ? decoys : 0).map(decoy)]
}

function turned(matrix: Float32Array, days: number, width: number, { start, end }: Span, by: number): Float32Array {
  const result = matrix.slice()
  for (let row = 0; row < matrix.length; row += days * width) {
    const at = (day: number) => row + day * width
    result.set(matrix.subarray(at(start + by), at(end)), at(start))
    result.set(matrix.subarray(at(start), at(start + by)), at(end - by))
  }
  return result
}

/** A decoy's sources move as the real ones do, and with each other, but years or months apart from the targets. */
export function problemFor(plan: MemberPlan, problem: Problem): Problem {
  if (plan.role === 'seed') return problem
  const {
    examples,
    spans: { train }
  } = problem
  const { width, values, present } = examples.prices
  const by = Math.round(plan.turn * (train.end - train.start))
  const prices = {
    width,
    values: turned(values, examples.days, width, train, by),
    present: turned(present, examples.days, 1, train, by)
  }
  return { ...problem, examples: { ...examples, prices } }
}
