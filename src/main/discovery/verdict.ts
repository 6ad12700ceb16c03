import { median, probit } from 'simple-statistics'
import { counted, grouped, percent } from '@contract/wording'
import type { LearnedGraph } from './learned-graph'

/** What was found, or why nothing was. */
export function verdictOnGraph({ discovery, discovered, fdr, score }: LearnedGraph, trainingDays: number): string {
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
    `No edge is discovered at ${rate}: none stands out from what the same model finds when the stocks are shifted apart in time. ` +
    `With ${counted(trainingDays, 'training day')} and ${grouped(score.length)} possible edges, a lead weaker than about ` +
    `${needed.toFixed(2)} would stay hidden. More days or fewer stocks would lower that.`
  )
}
