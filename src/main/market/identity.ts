import { priceOf, type Bar } from './bars'

/** Two vendors' moves of one stock differ by rounding, and two stocks' mostly by more. */
const SAME_MOVE = 0.002
const SAME_PRICE = 0.001
/** A corrected price changes two moves, so fewer than this cannot speak against a stock. */
const ENOUGH_MOVES = 5

/** Whether new bars are the stored stock's, by the days that both hold. Moves tell even where a vendor has rescaled. */
export function likeness(stored: Bar[], incoming: Bar[]): 'same' | 'other' | 'unknown' {
  const byDay = new Map(stored.map((bar) => [bar.day, bar]))
  const ratios = incoming.flatMap((bar) => {
    const old = byDay.get(bar.day)
    return old ? [[bar.close / old.close, priceOf(bar) / priceOf(old)]] : []
  })
  const samePrices = ratios.filter((both) => both.some((ratio) => Math.abs(ratio - 1) <= SAME_PRICE)).length
  if (2 * samePrices > ratios.length) return 'same'

  const moves = ratios.length - 1
  const sameMoves = ratios
    .slice(1)
    .filter((both, before) => both.some((ratio, at) => Math.abs(ratio / ratios[before][at] - 1) <= SAME_MOVE)).length
  if (moves < ENOUGH_MOVES) return moves >= 2 && sameMoves === moves ? 'same' : 'unknown'
  return 2 * sameMoves > moves ? 'same' : 'other'
}
