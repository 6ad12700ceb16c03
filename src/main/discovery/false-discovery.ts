import { sum } from 'es-toolkit'
import type { GraphPrior } from '../model/graph-prior'
import { chanceOf } from './calibration'
import { sigmoid, type EdgePopulation } from './edge-odds'

const NOMINALLY_SIGNIFICANT = 3.84

/**
 * For each edge, the lowest false discovery rate at which it is discovered, by the procedure of Benjamini and Hochberg
 * with the share of edges at its lag as its weight. Beliefs have no say: one may have been formed by looking at these very
 * days, and would then turn their noise into a discovery.
 */
export function falseDiscoveryRates(
  zSquared: Float32Array,
  { lagLogOdds }: EdgePopulation,
  { free, required }: GraphPrior
): Float32Array {
  const perLag = zSquared.length / lagLogOdds.length
  const weights = lagLogOdds.map(sigmoid)
  const totalWeight = perLag * sum(weights)
  const candidates: { edge: number; byChance: number }[] = []
  zSquared.forEach((value, edge) => {
    if (value < NOMINALLY_SIGNIFICANT || !(free[edge] || required[edge])) return
    // How many of all the edges would do as well by chance.
    candidates.push({ edge, byChance: (chanceOf(value) * totalWeight) / weights[Math.floor(edge / perLag)] })
  })
  const rates = new Float32Array(zSquared.length).fill(1)
  candidates
    .sort((a, b) => a.byChance - b.byChance)
    .reduceRight((lowest, { edge, byChance }, rank) => (rates[edge] = Math.min(lowest, byChance / (rank + 1))), 1)
  return rates
}
