import type { GraphPrior } from '../model/graph-prior'
import { chanceOf } from './calibration'
import { sigmoid } from './edge-odds'

/**
 * For each edge, the lowest false discovery rate at which it is discovered, by the procedure of Benjamini and Hochberg
 * with each edge's prior probability as its weight. The edges that the analyst expects are tested as a family of their
 * own: they are few, so they need less evidence, and they cannot carry the others along. A belief alone discovers nothing.
 */
export function falseDiscoveryRates(zSquared: Float32Array, logOdds: Float32Array, prior: GraphPrior): Float32Array {
  const rates = new Float32Array(zSquared.length).fill(1)
  const [expected, others]: number[][] = [[], []]
  for (let edge = 0; edge < rates.length; edge++) {
    if (prior.required[edge] || prior.beliefShift[edge] > 0) expected.push(edge)
    else if (prior.free[edge]) others.push(edge)
  }

  for (const family of [expected, others]) {
    const totalWeight = family.reduce((sum, edge) => sum + sigmoid(logOdds[edge]), 0)
    // How many of the family would do as well by chance. An edge that is not even nominally significant is no candidate.
    const candidates = family
      .filter((edge) => zSquared[edge] > 3.84)
      .map((edge) => ({ edge, byChance: (chanceOf(zSquared[edge]) * totalWeight) / sigmoid(logOdds[edge]) }))
      .sort((a, b) => a.byChance - b.byChance)
    candidates.reduceRight(
      (lowest, { edge, byChance }, rank) => (rates[edge] = Math.min(lowest, byChance / (rank + 1))),
      1
    )
  }
  return rates
}
