import { sumBy } from 'es-toolkit'
import type { Explanation } from '@contract/forecasts'
import type { Ensemble } from './ensemble'
import { decompose, type HistoryWithHeadlines } from './reasons'

/** One stock's forecast for a day, as the sum of its reasons. Undefined for a stock with no recent price. */
export async function explain(
  ensemble: Ensemble,
  history: HistoryWithHeadlines,
  day: number,
  target: number
): Promise<Omit<Explanation, 'date'> | undefined> {
  const decomposition = await decompose(ensemble, history, day, target)
  if (!decomposition) return
  const { logit, base, reasons, remainder } = decomposition

  // The remainder is shared out by size, and log odds become probability.
  const remainderShare = remainder / (sumBy(reasons, ({ effect }) => Math.abs(effect)) || 1)
  const probability = Math.fround(ensemble.probabilityOf(logit))
  const baseProbability = ensemble.probabilityOf(base)
  const scale = (probability - baseProbability) / (logit - base || 1)
  return {
    ticker: history.market.stocks[target].ticker,
    probability,
    base: reasons.length ? baseProbability : probability,
    reasons: reasons
      .map((reason) => ({ ...reason, effect: (reason.effect + remainderShare * Math.abs(reason.effect)) * scale }))
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
  }
}
