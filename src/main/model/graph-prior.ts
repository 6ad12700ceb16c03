import { memoize, range, uniq } from 'es-toolkit'
import { statementsOn } from '@contract/precedence'
import type { Statement } from '@contract/priors'
import type { Settings } from '@contract/settings'
import type { Arrays } from '../numerics/program'
import type { Constants, EdgePrior } from './tensors'

export type GraphPrior = Arrays<EdgePrior & Pick<Constants, 'ownAllowed'>>

/** Finds the places in a [lag, source, target] matrix that a statement speaks of: none, if the run lacks its stock or lag. */
export function edgeFinder(tickers: string[], lags: number) {
  const indexOf = new Map(tickers.map((ticker, index) => [ticker, index]))
  const everyLag = Array.from({ length: lags }, (_, index) => index + 1)
  return ({ source, target, lag }: Pick<Statement, 'source' | 'target' | 'lag'>): number[] => {
    const from = indexOf.get(source)
    const to = indexOf.get(target)
    if (from === undefined || to === undefined) return []
    const named = everyLag.filter((each) => lag === null || each === lag)
    return named.map((each) => ((each - 1) * tickers.length + from) * tickers.length + to)
  }
}

/**
 * Eq. 4 on a date, for stated edges only. Since G is 0 or 1, its two terms are linear in G and amount to log odds for
 * each edge: −λs, plus λd·w for an edge believed present or minus it for one believed absent. The weight w is such that
 * λd = 1 gives a present edge the stated confidence as its prior probability, and divides an absent one's odds by the
 * confidence's.
 */
export function graphPrior(statements: Statement[], date: string, tickers: string[], settings: Settings): GraphPrior {
  const { lags, sparsity, beliefWeight } = settings
  const filled = (value: number) => new Float32Array(lags * tickers.length ** 2).fill(value)
  const prior = { beliefShift: filled(0), free: filled(1), required: filled(0) }
  const edgesOf = edgeFinder(tickers, lags)
  if (settings.graph !== 'learned') {
    prior.free.fill(0)
    prior.required.fill(Number(settings.graph === 'full'))
    for (const ticker of tickers)
      for (const edge of edgesOf({ source: ticker, target: ticker, lag: null })) prior.required[edge] = 1
  }

  for (const statement of statementsOn(statements, date)) {
    const { belief, confidence } = statement
    const logOdds = Math.log(confidence / (1 - confidence))
    const shift = { present: sparsity + logOdds, absent: -logOdds, required: 0, forbidden: 0 }[belief]
    for (const edge of edgesOf(statement)) {
      prior.beliefShift[edge] = beliefWeight * shift
      prior.free[edge] = Number(belief === 'present' || belief === 'absent')
      prior.required[edge] = Number(belief === 'required')
    }
  }
  const selfEdges = range(1, lags + 1).flatMap((lag) =>
    tickers.flatMap((ticker) => edgesOf({ source: ticker, target: ticker, lag }))
  )
  return { ...prior, ownAllowed: Float32Array.from(selfEdges, (edge) => prior.free[edge] + prior.required[edge]) }
}

/** Returns a function that gives the prior on a date, as the same object until a dated belief changes it. Training's holds before it. */
export function priorTimeline(statements: Statement[], trainedUntil: string, tickers: string[], settings: Settings) {
  const changes = uniq(statements.flatMap(({ from }) => (from && from > trainedUntil ? from : []))).sort()
  const priorAt = memoize((date: string) => graphPrior(statements, date, tickers, settings))
  return (date: string): GraphPrior => priorAt(changes.findLast((change) => change <= date) ?? trainedUntil)
}
