import { range } from 'es-toolkit'
import type { Market } from '../market/market'
import type { Span } from '../market/split'
import { Account } from './account'

/** When the forecast for a day is traded. The previous close is the cutoff itself, which no one can trade on. */
export type TradeTime = 'previous-close' | 'open' | 'close'

export interface Strategy {
  /** Picks from the stocks that can be traded for the day. */
  choose: (tradable: number[], day: number) => number[]
  tradeAt: TradeTime
  costRate: number
}

export interface Simulation {
  /** At each day's close. */
  values: number[]
  holdings: number[][]
}

/** The open, unless some stock has no opens before the span: one account cannot trade at two times of day. */
export function firstPriceAfterCutoff({ open, close }: Market, { start }: Span): TradeTime {
  const hasAny = (row: Float64Array) => row.subarray(0, start).some((price) => price > 0)
  return open.some(hasAny) && open.every((row, stock) => hasAny(row) || !hasAny(close[stock])) ? 'open' : 'close'
}

/** Section 5.5. `rise` is [day, stock]; a tie goes to the earlier ticker. */
export function topByForecast(rise: Float32Array, stocks: number, count: number): Strategy['choose'] {
  return (tradable, day) => {
    const forecast = rise.subarray(day * stocks)
    const ranked = tradable.filter((stock) => forecast[stock] >= 0).sort((a, b) => forecast[b] - forecast[a])
    return ranked.slice(0, count)
  }
}

export function simulate(market: Market, { start, end }: Span, { choose, tradeAt, costRate }: Strategy): Simulation {
  const { price, open, close } = market
  const tradePrice = {
    'previous-close': (stock: number, day: number) => price[stock][day - 1],
    open: (stock: number, day: number) => (open[stock][day] * price[stock][day]) / close[stock][day],
    close: (stock: number, day: number) => price[stock][day]
  }[tradeAt]

  const account = new Account()
  const stocks = range(market.stocks.length)
  const simulation: Simulation = { values: [], holdings: [] }
  for (let day = start; day < end; day++) {
    const priceOf = (stock: number) => tradePrice(stock, day)
    account.rebalance(
      choose(
        stocks.filter((stock) => priceOf(stock) > 0),
        day
      ),
      priceOf,
      costRate
    )
    account.mark((stock) => price[stock][day])
    simulation.values.push(account.value)
    simulation.holdings.push(account.held)
  }
  return simulation
}
