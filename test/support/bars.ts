import { range } from 'es-toolkit'
import { seededRandom } from '../../bench/planted-market.ts'
import { simulate } from '../../src/main/portfolio/simulation'
import { rankingOf } from '../../src/main/portfolio/ranking'
import { firstPriceAfterCutoff, tapeOf } from '../../src/main/portfolio/tape'

/** A calm stock's whole bars. */
export function calmBars(seed, days = 60) {
  const { normal, uniform } = seededRandom(seed)
  let close = 50
  return range(days).map(() => {
    const open = close * Math.exp(0.003 * normal())
    close *= Math.exp(0.01 * normal())
    const high = Math.max(open, close) * 1.003
    const low = Math.min(open, close) / 1.003
    return { open, high, low, close, adjClose: close, volume: Math.round(uniform(8e5, 12e5)) }
  })
}

const PRICES = ['open', 'high', 'low', 'close', 'adjClose']

/** Every price from a day on is multiplied, and that day's volume. */
export const stepped = (bars, from, ratio, volume = 1) =>
  bars.map((bar, day) => {
    if (day < from) return bar
    const prices = Object.fromEntries(PRICES.map((field) => [field, bar[field] * ratio]))
    return { ...prices, volume: bar.volume * (day === from ? volume : 1) }
  })

export const only = (fields, bars) => bars.map((bar) => Object.fromEntries(fields.map((field) => [field, bar[field]])))

/** A simulation from day 30 at no cost, with the stocks ranked in their order. */
export function backtestOf(market, { top = market.stocks.length, strategy = 'top', tradeAt } = {}) {
  const span = { start: 30, end: market.days.length }
  const tape = tapeOf(market, span, tradeAt ?? firstPriceAfterCutoff(market, span))
  const ranking = rankingOf(Float32Array.from(market.stocks, (_, stock) => 0.9 - stock / 10))
  const plan = {
    tape,
    rankings: tape.map(() => ranking),
    strategy,
    top,
    costRate: 0
  }
  const held = []
  const { values } = simulate(plan, { onClose: (_, account) => held.push(account.held) })
  return { span, plan, held, value: values.at(-1) }
}
