import { lastKnownDay } from '../dataset/question'
import { lastForecastDay, type Market } from '../market/market'
import type { Span } from '../market/split'
import { lockOn } from './price-limits'

/** When the forecast for a day is traded. The previous close is the cutoff itself, which no one can trade on. */
export type TradeTime = 'previous-close' | 'open' | 'close'

/**
 * One day of the tape that a simulation trades on. Prices are adjusted, so dividends count as reinvested. Arrays are
 * [stock], and maps by stock.
 */
export interface Quotes {
  /** NaN for a stock that cannot be traded. */
  trade: Float64Array
  close: Float64Array
  /** Whether it trades at the close for want of any open that day. */
  late?: boolean
  /** 1 at the upper price limit, and -1 at the lower. */
  locked?: Map<number, number>
  /** Steps that the prices leave out and that may be real moves, as ratios, before and after the trade. */
  doubtsBefore?: Map<number, number>
  doubtsAfter?: Map<number, number>
  /** The stocks that leave the market at this close. */
  delisted?: number[]
}

/**
 * The open, unless some stock has none before the span: one account cannot trade at two times of day. An open is of use
 * only beside a plain close, which tells how to adjust it.
 */
export function firstPriceAfterCutoff({ open, close, price, halted }: Market, { start }: Span): TradeTime {
  const hasOpens = open.map((row, stock) => row.subarray(0, start).some((value, day) => value / close[stock][day] > 0))
  const wasTraded = (stock: number) =>
    price[stock].subarray(0, start).some((value, day) => value > 0 && !halted[stock][day])
  return hasOpens.includes(true) && hasOpens.every((has, stock) => has || !wasTraded(stock)) ? 'open' : 'close'
}

export function tapeOf(market: Market, { start, end }: Span, tradeAt: TradeTime): Quotes[] {
  const stocks = market.stocks.length
  const tape: Quotes[] = Array.from({ length: end - start }, () => ({
    trade: new Float64Array(stocks),
    close: new Float64Array(stocks)
  }))
  const doubts = tradeAt === 'previous-close' ? 'doubtsAfter' : 'doubtsBefore'
  for (let stock = 0; stock < stocks; stock++) {
    const price = market.price[stock]
    const open = market.open[stock]
    const close = market.close[stock]
    const halted = market.halted[stock]
    tape.forEach((quotes, offset) => {
      const day = start + offset
      const at = tradeAt === 'previous-close' ? lastKnownDay(day) : day
      quotes.trade[stock] = halted[at] ? NaN : tradeAt === 'open' ? (open[at] * price[at]) / close[at] : price[at]
      quotes.close[stock] = price[day]
      const side = lockOn(market, stock, at, tradeAt !== 'open')
      if (side) (quotes.locked ??= new Map()).set(stock, side)
    })
    for (const { day, ratio, isDoubtful } of market.steps[stock])
      if (isDoubtful && day >= start && day < end) (tape[day - start][doubts] ??= new Map()).set(stock, ratio)
    const last = lastForecastDay(market, market.stocks[stock])
    if (last >= start && last < end) (tape[last - start].delisted ??= []).push(stock)
  }
  if (tradeAt !== 'open') return tape
  return tape.map((quotes, offset) => {
    const day = start + offset
    const hasOpens = market.open.some((row, stock) => row[day] > 0 && market.stocks[stock].kind === 'stock')
    return hasOpens ? quotes : { ...tapeOf(market, { start: day, end: day + 1 }, 'close')[0], late: true }
  })
}
