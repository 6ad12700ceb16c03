import type { GraphPrior } from '../model/graph-prior'
import type { Problem } from './problem'

/**
 * Lets training move only what an edit of the prior touches: all edges into the targets whose beliefs changed. The rest
 * stays as it was, so a difference between the two runs is the edit's doing and not that of a few more epochs.
 */
export function limitToEdit(problem: Problem, before: GraphPrior): Problem {
  const { stocks } = problem.examples
  const after = problem.priorOn(problem.spans.train.end - 1)
  const touched = new Set<number>()
  for (const part of Object.keys(after) as (keyof GraphPrior)[]) {
    after[part].forEach((value, edge) => value !== before[part][edge] && touched.add(edge % stocks))
  }
  return { ...problem, movableTargets: new Float32Array(stocks).map((_, target) => Number(touched.has(target))) }
}
