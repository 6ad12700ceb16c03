import { sumBy } from 'es-toolkit'
import type { Ensemble } from '../forecasting/ensemble'
import { problemFor, type MemberPlan } from '../training/members'
import type { Problem } from '../training/problem'
import type { Arrays, Engine } from '../training/program'
import { discover, type Discovery } from './discover'
import { alignedWith, readMembers } from './readings'

/** A model that does not fit returns, such as the paper's, offers no evidence to weigh. */
export type RunResults = {
  /** [day, stock] for every day and the one after the last: the probability of a rise, or NaN with no recent price. */
  rise: Float32Array
  /** [lag, source, target]: the seeds' means of σ and of σ·Ĝ, in the graph that the next forecast uses. */
  modelProbability: Float32Array
  modelStrength: Float32Array
} & (Discovery | { falseRate?: undefined })

export async function resultsOf(
  engine: Engine,
  problem: Problem,
  ensemble: Ensemble,
  members: { plan: MemberPlan; weights: () => Arrays }[]
): Promise<RunResults> {
  const { days } = problem.examples
  const graphs = await ensemble.graphs(problem.priorOn(days))
  const mean = (part: 'probability' | 'edges') =>
    graphs[0][part].map((_, edge) => sumBy(graphs, (graph) => graph[part][edge]) / graphs.length)
  const rise = await ensemble.forecast(problem, { start: 0, end: days + 1 })
  const results = { rise, modelProbability: mean('probability'), modelStrength: mean('edges') }
  if (!problem.model.settings.fitReturns) return results

  const readings = await readMembers(
    engine,
    members.map(({ plan, weights }) => ({ problem: problemFor(plan, problem), weights }))
  )
  const withRole = (role: MemberPlan['role']) => readings.filter((_, member) => members[member].plan.role === role)
  const aligned = withRole('seed').map((reading) => alignedWith(readings[0], reading, problem.spans.train))
  return { ...results, ...(await discover(engine, problem, aligned, withRole('decoy'))) }
}
