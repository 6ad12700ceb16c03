import { CERTAIN } from '@contract/graphs'
import type { GraphPrior } from '../model/graph-prior'

const ROUNDS = 20
/** An edge is taken to show at least this z on average; anything fainter cannot be told from none. */
const MIN_TYPICAL_Z = 3
/** Below this z², an edge is too unlikely to matter to the fit. */
const NEGLIGIBLE = 2

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds))

/** How common edges are in this market, and how strongly they show. */
export interface EdgePopulation {
  /** For each lag, the log odds of an edge before looking at it. */
  lagLogOdds: number[]
  /** The log of how much likelier a z² is with an edge than without. */
  logBayesFactor(zSquared: number): number
}

/** Without an edge z is standard normal. With one it is normal around ±mean. */
function bayesFactor(mean: number, variance: number): EdgePopulation['logBayesFactor'] {
  const constant = -Math.log(2) - Math.log(variance) / 2
  return (zSquared) => {
    const z = Math.sqrt(zSquared)
    return constant + zSquared / 2 - (z - mean) ** 2 / (2 * variance) + Math.log1p(Math.exp((-2 * z * mean) / variance))
  }
}

/** Empirical Bayes, by expectation and maximisation. `zSquared` is [lag, source, target]. */
export function fitPopulation(zSquared: Float32Array, lags: number): EdgePopulation {
  const perLag = zSquared.length / lags
  const notable = Array.from({ length: lags }, (_, lag) =>
    zSquared.subarray(lag * perLag, (lag + 1) * perLag).filter((value) => value > NEGLIGIBLE)
  )
  let population = { lagLogOdds: notable.map(() => Math.log(0.01)), logBayesFactor: bayesFactor(MIN_TYPICAL_Z + 1, 2) }

  for (let round = 0; round < ROUNDS; round++) {
    const { lagLogOdds, logBayesFactor } = population
    // One imagined edge of the faintest kind keeps the fit defined where there are none.
    let [edges, total, squares] = [1, MIN_TYPICAL_Z, MIN_TYPICAL_Z ** 2]
    const counts = notable.map((values, lag) => {
      const before = edges
      for (const value of values) {
        const probability = sigmoid(lagLogOdds[lag] + logBayesFactor(value))
        edges += probability
        total += probability * Math.sqrt(value)
        squares += probability * value
      }
      return edges - before
    })
    const mean = total / edges
    population = {
      lagLogOdds: counts.map((count) => Math.log((count + 0.5) / (perLag - count + 50))),
      logBayesFactor: bayesFactor(Math.max(MIN_TYPICAL_Z, mean), Math.max(1.5, squares / edges - mean ** 2))
    }
  }
  return population
}

/** Each edge's log odds before the evidence: its lag's, unless the analyst has said otherwise. */
export function priorLogOdds(
  { lagLogOdds }: EdgePopulation,
  { beliefShift, free, required }: GraphPrior,
  sparsity: number
): Float32Array {
  const perLag = free.length / lagLogOdds.length
  return beliefShift.map((shift, edge) => {
    if (!free[edge]) return required[edge] ? CERTAIN : -CERTAIN
    const usual = lagLogOdds[Math.floor(edge / perLag)]
    return shift > 0 ? Math.max(usual, shift - sparsity) : usual + shift
  })
}
