import { sortBy, uniqBy } from 'es-toolkit'
import { edgeKey, type Comparison, type Edge } from '@contract/graphs'
import type { Statement } from '@contract/priors'
import type { LearnedGraph } from './learned-graph'

/** Data that are this much likelier one way than the other have spoken. */
const DECISIVE = Math.log(20)

export function compareEdges(before: LearnedGraph, after: LearnedGraph): Comparison['edges'] {
  const inGraph = (graph: LearnedGraph, edge: Edge) =>
    graph.indicesOf(edge).map((index) => graph.edgeAt(index))[0] ?? null
  // An edge of a stock that one run lacks was neither gained nor lost.
  const isInBoth = (edge: Edge) => [before, after].every((graph) => graph.indicesOf({ ...edge, lag: 1 }).length)
  const discovered = [after, before].flatMap((graph) => graph.discovered.map((index) => graph.edgeAt(index)))
  const edges = uniqBy(discovered, edgeKey)
    .filter(isInBoth)
    .map(({ source, target, lag }) => {
      const edge = { source, target, lag }
      const sides = { before: inGraph(before, edge), after: inGraph(after, edge) }
      const change = !sides.before?.discovered ? 'gained' : sides.after?.discovered ? 'kept' : 'lost'
      return { ...edge, ...sides, change } as const
    })
  return sortBy(edges, ['change']).sort((a, b) => Number(a.change === 'kept') - Number(b.change === 'kept'))
}

/** Each statement against the training days alone. One about every lag is a statement that some lag, or none, has the edge. */
export function judgeBeliefs(statements: Statement[], graph: LearnedGraph): Comparison['beliefs'] {
  const judged = statements
    .filter((statement) => graph.indicesOf({ ...statement, lag: 1 }).length)
    .map((statement) => {
      const supports = graph.indicesOf(statement).map((index) => graph.discovery?.support[index] ?? 0)
      const forEdge = supports.length ? Math.max(...supports) - Math.log(supports.length) : 0
      const forBelief = statement.belief === 'present' || statement.belief === 'required' ? forEdge : -forEdge
      // The evidence is from all the training days, so it cannot speak to a belief that holds only from some date.
      if (statement.from || Math.abs(forBelief) < DECISIVE) return { ...statement, verdict: 'undecided' } as const
      return { ...statement, verdict: forBelief > 0 ? 'supported' : 'contradicted' } as const
    })
  return sortBy(judged, ['verdict'])
}
