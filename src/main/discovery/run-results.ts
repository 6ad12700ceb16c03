import { forecastAll, modelGraph, type ModelGraph } from '../training/ensemble'
import { problemFor, type MemberPlan } from '../training/members'
import type { Problem } from '../training/problem'
import type { Arrays, Engine } from '../training/program'
import { discover, type Discovery } from './discover'
import { alignedWith, readMembers } from './readings'

/** A model that does not fit returns, such as the paper's, offers no evidence to weigh. */
export type RunResults = { /** [day, stock]: see `forecastAll`. */ rise: Float32Array } & ModelGraph &
  (Discovery | { falseRate?: undefined })

export async function resultsOf(
  engine: Engine,
  problem: Problem,
  members: { plan: MemberPlan; weights: () => Arrays }[]
): Promise<RunResults> {
  const seeds = members.filter(({ plan }) => plan.role === 'seed').map(({ weights }) => weights)
  const results = { rise: await forecastAll(engine, problem, seeds), ...(await modelGraph(engine, problem, seeds)) }
  if (!problem.model.settings.fitReturns) return results

  const readings = await readMembers(
    engine,
    members.map(({ plan, weights }) => ({ problem: problemFor(plan, problem), weights }))
  )
  const withRole = (role: MemberPlan['role']) => readings.filter((_, member) => members[member].plan.role === role)
  const aligned = withRole('seed').map((reading) => alignedWith(readings[0], reading, problem.spans.train))
  return { ...results, ...(await discover(engine, problem, aligned, withRole('decoy'))) }
}
