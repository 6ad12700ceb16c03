import { meanBy } from 'es-toolkit'
import type { Ensemble, MemberGraph } from '../forecasting/ensemble'
import type { Engine } from '../numerics/program'
import type { Problem } from '../training/problem'
import { discover, type Discovery } from './discover'

/** `stability` is the share of seeds whose own σ is above a half. */
export type WeighedEdges = Discovery & { stability: Float32Array }

/**
 * A model that does not fit returns, such as the paper's, has no weighed edges. A run of format 4 or earlier has all
 * but `bySize`, from a test that took chance for edges on real markets.
 */
export type RunResults = {
  /** [day, stock] for every day and the one after the last: the probability of a rise, or NaN with no recent price. */
  rise: Float32Array
  /** [lag, source, target]: the seeds' means of σ and of σ·Ĝ, in the graph that the next forecast uses. */
  modelProbability: Float32Array
  modelStrength: Float32Array
} & (WeighedEdges | (Partial<Omit<WeighedEdges, 'bySize'>> & { bySize?: undefined }))

const meanOver = (graphs: MemberGraph[], figureOf: (graph: MemberGraph, edge: number) => number): Float32Array =>
  graphs[0].probability.map((_, edge) => meanBy(graphs, (graph) => figureOf(graph, edge)))

const latestGraphs = (problem: Problem, ensemble: Ensemble) => ensemble.graphs(problem.priorOn(problem.examples.days))

export async function weighEdges(engine: Engine, problem: Problem, ensemble: Ensemble): Promise<WeighedEdges> {
  const graphs = await latestGraphs(problem, ensemble)
  return {
    ...(await discover(engine, problem)),
    stability: meanOver(graphs, ({ probability }, edge) => Number(probability[edge] > 0.5))
  }
}

export async function resultsOf(engine: Engine, problem: Problem, ensemble: Ensemble): Promise<RunResults> {
  const graphs = await latestGraphs(problem, ensemble)
  const results = {
    rise: await ensemble.forecast(problem, { start: 0, end: problem.examples.days + 1 }),
    modelProbability: meanOver(graphs, ({ probability }, edge) => probability[edge]),
    modelStrength: meanOver(graphs, ({ edges }, edge) => edges[edge])
  }
  return problem.model.settings.fitReturns ? { ...results, ...(await weighEdges(engine, problem, ensemble)) } : results
}
