import { range } from 'es-toolkit'
import { quantile } from 'simple-statistics'
import type { Spread } from '@contract/forecasts'
import { buildInputs } from '../dataset/batches'
import { Random } from '../numerics/random'
import type { Ensemble, History } from './ensemble'

const SAMPLES = 40
/** Each graph reads the one run of random numbers from another place, which saves drawing a million for each. */
const STRIDE = 1009

/** One day's forecasts by single seeds on graphs drawn from their posteriors. */
export async function spreadOn(ensemble: Ensemble, { examples, priorOn }: History, day: number): Promise<Spread> {
  const graphs = await ensemble.graphs(priorOn(day))
  const members = await ensemble.members(priorOn(day))
  const program = await ensemble.forward(1)
  const inputs = buildInputs(examples, ensemble.batchingOf(1), [day])
  const drawn = new Float32Array(graphs[0].edges.length)
  const count = Math.ceil(SAMPLES / graphs.length) * graphs.length
  const noise = Random.seeded(0).uniforms(drawn.length + count * STRIDE)
  const samples: Float32Array[] = []
  for (const sample of range(count)) {
    const seed = sample % graphs.length
    const { probability, edgeWeights } = graphs[seed]
    for (let edge = 0, at = sample * STRIDE; edge < drawn.length; edge++, at++)
      drawn[edge] = noise[at] < probability[edge] ? edgeWeights[edge] : 0
    samples.push((await program.run({ ...members[seed], ...inputs, edges: drawn })).logit)
  }
  const at = (share: number) =>
    samples[0].map((_, stock) =>
      ensemble.probabilityOf(
        quantile(
          samples.map((logits) => logits[stock]),
          share
        )
      )
    )
  return { low: at(0.05), high: at(0.95) }
}
