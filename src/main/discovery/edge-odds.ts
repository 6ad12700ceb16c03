import { range } from 'es-toolkit'
import { CERTAIN, CHANNELS } from '@contract/graphs'
import type { GraphPrior } from '../model/graph-prior'
import { sigmoid } from '../numerics/logistic'
import type { Evidence } from './evidence'

const ROUNDS = 20
/** An edge is taken to show at least this z on average; anything fainter cannot be told from none. */
const MIN_TYPICAL_Z = 3
/** Below this z², an edge is too unlikely to matter to the fit. */
const NEGLIGIBLE = 2

/** How common edges are in this market, and how strongly they show. */
export interface EdgePopulation {
  /** For each group, the log odds of an edge before looking at it. */
  groupLogOdds: number[]
  /** The log of how much likelier a z² is with an edge than without. */
  logBayesFactor: (zSquared: number) => number
}

/** Without an edge z is standard normal. With one it is normal around ±mean. */
function bayesFactor(mean: number, variance: number): EdgePopulation['logBayesFactor'] {
  const constant = -Math.log(2) - Math.log(variance) / 2
  return (zSquared) => {
    const z = Math.sqrt(zSquared)
    return constant + zSquared / 2 - (z - mean) ** 2 / (2 * variance) + Math.log1p(Math.exp((-2 * z * mean) / variance))
  }
}

/** Empirical Bayes, by expectation and maximisation. Each group holds the z² of one lag and channel. */
export function fitPopulation(groups: Float32Array[]): EdgePopulation {
  const notable = groups.map((group) => group.filter((value) => value > NEGLIGIBLE))
  let population = {
    groupLogOdds: notable.map(() => Math.log(0.01)),
    logBayesFactor: bayesFactor(MIN_TYPICAL_Z + 1, 2)
  }

  for (let round = 0; round < ROUNDS; round++) {
    const { groupLogOdds, logBayesFactor } = population
    // One imagined edge of the faintest kind keeps the fit defined where there are none.
    let edges = 1
    let total = MIN_TYPICAL_Z
    let squares = MIN_TYPICAL_Z ** 2
    const counts = notable.map((values, group) => {
      const before = edges
      for (const value of values) {
        const probability = sigmoid(groupLogOdds[group] + logBayesFactor(value))
        edges += probability
        total += probability * Math.sqrt(value)
        squares += probability * value
      }
      return edges - before
    })
    const mean = total / edges
    population = {
      // That edge is shared among the groups.
      groupLogOdds: counts.map((count) => Math.log((count + 1 / groups.length) / (groups[0].length - count + 50))),
      logBayesFactor: bayesFactor(Math.max(MIN_TYPICAL_Z, mean), Math.max(1.5, squares / edges - mean ** 2))
    }
  }
  return population
}

const logSum = (a: number, b: number): number => Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)))

/** An edge's log odds before the evidence: those `usual` at its lag, unless the analyst has said otherwise. */
function priorLogOdds({ beliefShift, free, required }: GraphPrior, edge: number, usual: number, sparsity: number) {
  if (!free[edge]) return required[edge] ? CERTAIN : -CERTAIN
  return beliefShift[edge] > 0 ? Math.max(usual, beliefShift[edge] - sparsity) : usual + beliefShift[edge]
}

/** Each edge's log odds of acting through either channel, the data's share of them, and the likelier channel. */
export function edgeOdds(evidence: Evidence, lags: number, prior: GraphPrior, sparsity: number) {
  const perLag = prior.free.length / lags
  const { groupLogOdds, logBayesFactor } = fitPopulation(
    CHANNELS.flatMap((channel) =>
      range(lags).map((lag) => evidence[channel].zSquared.subarray(lag * perLag, (lag + 1) * perLag))
    )
  )
  const [score, support, bySize] = range(3).map(() => new Float32Array(prior.free.length))
  for (let lag = 0; lag < lags; lag++) {
    const usual = logSum(groupLogOdds[lag], groupLogOdds[lags + lag])
    for (let edge = lag * perLag; edge < (lag + 1) * perLag; edge++) {
      if (evidence.move.standardError[edge]) {
        const move = groupLogOdds[lag] + logBayesFactor(evidence.move.zSquared[edge])
        const size = groupLogOdds[lags + lag] + logBayesFactor(evidence.size.zSquared[edge])
        support[edge] = logSum(move, size) - usual
        bySize[edge] = Number(size > move)
      }
      score[edge] = support[edge] + priorLogOdds(prior, edge, usual, sparsity)
    }
  }
  return { score, support, bySize }
}
