import { meanBy, range } from 'es-toolkit'
import type { StrategyName, StrategyOptions } from '@contract/strategies'
import { Random } from '../numerics/random'
import { Account } from './account'
import { withinLimits } from './price-limits'
import type { Ranking } from './ranking'
import { STRATEGIES, type StrategyView } from './strategies'
import type { Quotes } from './tape'

export interface Simulation extends StrategyOptions {
  tape: Quotes[]
  /** For each day of the tape, from the forecast that was made before it. */
  rankings: Ranking[]
  strategy: StrategyName
  costRate: number
  /** Gives each stock's forecast to another. */
  permutation?: number[]
}

interface Observer {
  /** `amount` is a share of the value. */
  onTrade?(day: number, stock: number, amount: number): void
  onClose?(day: number, account: Account): void
}

/** The value at each day's close, and the mean of half of what was traded each day. */
export function simulate(simulation: Simulation, observer: Observer = {}) {
  const { tape, rankings, costRate, permutation } = simulation
  const strategy = STRATEGIES[simulation.strategy]
  const account = new Account(tape[0].trade.length)
  const inverse = permutation && range(permutation.length).sort((a, b) => permutation[a] - permutation[b])
  const values = new Array<number>(tape.length).fill(0)
  let traded = 0
  for (const [day, quotes] of tape.entries()) {
    const { trade, close, locked } = quotes
    const { stocks, probability } = rankings[day]
    const held = account.held.filter((stock) => trade[stock] > 0)
    const mayHold = (stock: number, side: number) => locked?.get(stock) !== side || side * account.worth[stock] > 0
    const view: StrategyView = {
      pick(count, from) {
        const picked: number[] = []
        for (let rank = 0; rank < stocks.length && picked.length < count; rank++) {
          const ranked = stocks[from ? stocks.length - 1 - rank : rank]
          const stock = permutation ? permutation[ranked] : ranked
          if (trade[stock] > 0 && mayHold(stock, from ? -1 : 1)) picked.push(stock)
        }
        return picked
      },
      probabilityOf: (stock) => probability[inverse ? inverse[stock] : stock],
      held,
      halted: account.held.length - held.length
    }
    for (const [stock, ratio] of quotes.doubtsBefore ?? []) account.doubt(stock, ratio)
    account.mark(trade)
    const { value } = account
    // Short positions can lose everything.
    if (value <= 0) break
    const orders = strategy(view, simulation)
    account.rebalance(
      locked ? withinLimits(orders, locked, account) : orders,
      trade,
      costRate,
      observer.onTrade && ((stock, amount) => observer.onTrade?.(day, stock, amount / value))
    )
    traded += account.volume / value
    for (const [stock, ratio] of quotes.doubtsAfter ?? []) account.doubt(stock, ratio)
    account.mark(close)
    for (const stock of quotes.delisted ?? []) account.payOut(stock)
    if (account.value <= 0) break
    values[day] = account.value
    observer.onClose?.(day, account)
  }
  return { values, turnover: traded / 2 / tape.length }
}

/** Each keeps one wrong stock for each forecast throughout, so that it trades as often as the real one and pays as much. */
export function randomValues(simulation: Simulation, count: number): number[][] {
  const random = Random.seeded(0)
  const stocks = range(simulation.tape[0].trade.length)
  return range(count).map(() => simulate({ ...simulation, permutation: random.shuffled(stocks) }).values)
}

/** The same holdings, added up in another order, end this close together. */
const TIE = 1e-9

/** A tie counts as half. */
export const shareBeaten = (value: number, rivals: number[]): number =>
  meanBy(rivals, (rival) => (Math.abs(value - rival) <= TIE * value ? 0.5 : Number(value > rival)))

const MAX_COST_RATE = 0.2

/** The cost rate at which the simulation ends at 1, by the secant method: the log of the value is nearly linear in it. */
export function breakEvenRate(simulation: Simulation): number | null {
  const gainAt = (costRate: number) => Math.log(simulate({ ...simulation, costRate }).values.at(-1) as number)
  let rate = 0
  let gain = gainAt(0)
  let next = 1e-4
  if (!(gain > 0)) return null
  for (let round = 0; round < 8 && Math.abs(next - rate) > 1e-7; round++) {
    const nextGain = gainAt(next)
    const estimate = next - (nextGain * (next - rate)) / (nextGain - gain)
    rate = next
    gain = nextGain
    next = Math.min(MAX_COST_RATE, estimate >= 0 ? estimate : next / 2)
  }
  return next
}
