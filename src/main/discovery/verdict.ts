import { median, probit } from 'simple-statistics'
import { counted, grouped, percent } from '@contract/wording'
import type { LearnedGraph } from './learned-graph'

/** What was found, or why nothing was. */
export function verdictOnGraph(graph: LearnedGraph, trainingDays: number): string {
  const { discovery, discovered, fdr, score } = graph
  if (graph.awaitsWeighing) {
    return (
      "This run's edges were weighed by an earlier version, which took chance for edges on real markets. Its probabilities " +
      'are overstated, and no edge counts as discovered until you weigh them again, on the Graph screen or with `weigh`.'
    )
  }
  if (!discovery) {
    return (
      "No edge is discovered, because this model does not fit returns. The paper's loss draws every edge probability towards " +
      'one value whatever the data say. Train with the default preset to learn a graph.'
    )
  }
  const rate = `a false discovery rate of ${percent(fdr, 0)}`
  if (discovered.length) {
    return `${counted(discovered.length, 'edge')} of ${grouped(score.length)} possible ${discovered.length === 1 ? 'is' : 'are'} discovered at ${rate}.`
  }
  const errors = discovery.standardError.filter(
    (error, index) => error > 0 && index % Math.ceil(score.length / 1000) === 0
  )
  const needed = errors.length ? probit(1 - fdr / score.length / 2) * median([...errors]) : 1
  return (
    `No edge is discovered at ${rate}: none stands out from what chance gives when each day's sign is drawn by lot. ` +
    `With ${counted(trainingDays, 'training day')} and ${grouped(score.length)} possible edges, a lead weaker than about ` +
    `${needed.toFixed(2)} would stay hidden. More days or fewer stocks would lower that.`
  )
}
