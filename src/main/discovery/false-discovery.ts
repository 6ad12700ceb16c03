import { range, sum } from 'es-toolkit'
import { CHANNELS, type Channel } from '@contract/graphs'
import type { GraphPrior } from '../model/graph-prior'
import { chanceOf } from './calibration'

const NOMINALLY_SIGNIFICANT = 3.84
/** Shares of the tolerated error. They are fixed: weights that were fitted to the evidence would reward its luck. */
const CHANNEL_SHARES: Record<Channel, number> = { move: 0.8, size: 0.2 }
const lagWeight = (lag: number): number => 1 / lag
/**
 * The share of the tolerated error that is spent on chance. The rest is for stand-ins: stocks move together, so a parent
 * that is too faint to be found lends evidence to other sources, and no decoy shows that.
 */
const FOR_CHANCE = 0.5
/** Taken off the count of discoveries. With it, a market with no edge shows one in thirty times at a rate of 10%. */
const DOUBT = 1 / 3

/**
 * For each edge, the lowest false discovery rate at which it is discovered, by the weighted procedure of Benjamini and
 * Hochberg. Beliefs have no say: one may have been formed by looking at these very days, and would then turn their noise
 * into a discovery.
 */
export function falseDiscoveryRates(
  evidence: Record<Channel, { zSquared: Float32Array }>,
  lags: number,
  { free, required }: GraphPrior
): Float32Array {
  const perLag = free.length / lags
  const totalWeight = perLag * sum(range(1, lags + 1).map(lagWeight))
  // By edge: how many of all the edges would do as well by chance.
  const byChance = new Map<number, number>()
  for (const channel of CHANNELS) {
    evidence[channel].zSquared.forEach((value, edge) => {
      if (value < NOMINALLY_SIGNIFICANT || !(free[edge] || required[edge])) return
      const share = (CHANNEL_SHARES[channel] * lagWeight(Math.floor(edge / perLag) + 1)) / totalWeight
      byChance.set(edge, Math.min(byChance.get(edge) ?? Infinity, chanceOf(value) / share))
    })
  }
  const rates = new Float32Array(free.length).fill(1)
  ;[...byChance]
    .sort(([, a], [, b]) => a - b)
    .reduceRight(
      (lowest, [edge, count], rank) => (rates[edge] = Math.min(lowest, count / (FOR_CHANCE * (rank + 1 - DOUBT)))),
      1
    )
  return rates
}
