import type { Statement } from '@contract/priors'
import type { Settings } from '@contract/settings'

/** Each matrix is [lag, source, target]. */
export type GraphPrior = {
  priorLogOdds: Float32Array
  /** 1 where the data decide. */
  free: Float32Array
  required: Float32Array
}

/**
 * Eq. 4, for stated edges only. Since G is 0 or 1, its two terms are linear in G and amount to log odds for each edge:
 * −λs, plus λd·w for an edge believed present or minus it for one believed absent. The weight w is such that λd = 1
 * gives a present edge the stated confidence as its prior probability, and divides an absent one's odds by the
 * confidence's. A statement for one lag overrides one for all lags.
 */
export function graphPrior(statements: Statement[], tickers: string[], settings: Settings): GraphPrior {
  const { lags, sparsity, beliefWeight } = settings
  const stocks = tickers.length
  const filled = (value: number) => new Float32Array(lags * stocks * stocks).fill(value)
  const prior = { priorLogOdds: filled(-sparsity), free: filled(1), required: filled(0) }
  const indexOf = new Map(tickers.map((ticker, index) => [ticker, index]))

  for (const { source, target, lag, belief, confidence } of statements.toSorted(
    (a, b) => (a.lag ?? 0) - (b.lag ?? 0)
  )) {
    const [from, to] = [indexOf.get(source), indexOf.get(target)]
    if (from === undefined || to === undefined) continue
    const logOdds = Math.log(confidence / (1 - confidence))
    const shift = { present: sparsity + logOdds, absent: -logOdds, required: 0, forbidden: 0 }[belief]
    for (let each = lag ?? 1; each <= Math.min(lag ?? lags, lags); each++) {
      const edge = ((each - 1) * stocks + from) * stocks + to
      prior.priorLogOdds[edge] = -sparsity + beliefWeight * shift
      prior.free[edge] = Number(belief === 'present' || belief === 'absent')
      prior.required[edge] = Number(belief === 'required')
    }
  }
  return prior
}
