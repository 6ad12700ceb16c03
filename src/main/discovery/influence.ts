import type { Influence } from '@contract/graphs'
import { Random } from '../numerics/random'
import { centredRanks, rankCorrelation } from '../numerics/ranks'
import type { LearnedGraph } from './learned-graph'

const MIN_STOCKS = 5
const SHUFFLES = 2000

/** With the two-sided p-value of a permutation test. Null where there is too little to correlate. */
export function spearman(x: number[], y: number[]): Influence['spearman'] {
  if (x.length < MIN_STOCKS || new Set(x).size < 2 || new Set(y).size < 2) return null
  const xRanks = centredRanks(x)
  const yRanks = centredRanks(y)
  const random = Random.seeded(0)
  const correlation = rankCorrelation(xRanks, yRanks)
  let asLarge = 1
  for (let shuffle = 0; shuffle < SHUFFLES; shuffle++) {
    if (Math.abs(rankCorrelation(xRanks, random.shuffled(yRanks))) >= Math.abs(correlation) - 1e-12) asLarge++
  }
  return { correlation, pValue: asLarge / (SHUFFLES + 1), stocks: x.length }
}

/** Section 5.4: each stock's strength towards the others, unsigned and averaged over the lags. */
export function influenceOf(graph: LearnedGraph): Influence {
  const count = graph.stocks.length
  const outgoing = new Float64Array(count)
  graph.strength.forEach((strength, index) => {
    const source = Math.floor(index / count) % count
    if (source !== index % count) outgoing[source] += Math.abs(strength) / graph.lags
  })
  const followers = graph.stocks.map(() => new Set<number>())
  for (const { source, target } of graph.discovered.map((index) => graph.ends(index)))
    if (source !== target) followers[source].add(target)

  const stocks = graph.stocks.map((stock, index) => ({
    ...stock,
    outgoing: outgoing[index],
    followers: followers[index].size
  }))
  const valued = stocks.filter(({ marketValue }) => marketValue !== null)
  return {
    stocks: stocks.sort((a, b) => b.outgoing - a.outgoing),
    spearman: spearman(
      valued.map((stock) => stock.outgoing),
      valued.map((stock) => stock.marketValue as number)
    )
  }
}
