import type { Market } from '../market/market'
import type { Span } from '../market/split'

/** When the forecast for a day is traded. The previous close is the cutoff itself, which no one can trade on. */
export type TradeTime = 'previous-close' | 'open' | 'close'

/** One day of a simulation. Prices are adjusted, so dividends count as reinvested. Arrays are [stock]. */
export interface Session {
  /** NaN for a stock that cannot be traded. */
  trade: Float64Array
  close: Float64Array
  /** Whether it trades at the close for want of any open that day. */
  late?: boolean
}

/** The open, unless some stock has no opens before the span: one account cannot trade at two times of day. */
export function firstPriceAfterCutoff({ open, close, stocks }: Market, { start }: Span): TradeTime {
  const hasAny = (row: Float64Array) => row.subarray(0, start).some((price) => price > 0)
  const lacks = (row: Float64Array, stock: number) =>
    !hasAny(row) && hasAny(close[stock]) && !isIndex(stocks[stock].ticker)
  return open.some(hasAny) && !open.some(lacks) ? 'open' : 'close'
}

/** An index may lead stocks, but cannot be bought. */
const isIndex = (ticker: string): boolean => ticker.startsWith('^')

export function sessionsOf(market: Market, { start, end }: Span, tradeAt: TradeTime): Session[] {
  const stocks = market.stocks.length
  const sessions = Array.from({ length: end - start }, () => ({
    trade: new Float64Array(stocks),
    close: new Float64Array(stocks)
  }))
  for (let stock = 0; stock < stocks; stock++) {
    const [price, open, close, volume] = [
      market.price[stock],
      market.open[stock],
      market.close[stock],
      market.volume[stock]
    ]
    const firstTraded = volume.findIndex((shares) => shares > 0)
    const barred = isIndex(market.stocks[stock].ticker)
    sessions.forEach((session, offset) => {
      const day = start + offset
      const at = tradeAt === 'previous-close' ? day - 1 : day
      // Vendors fill a halt with the last price and no volume.
      const halted = volume[at] === 0 && firstTraded >= 0 && firstTraded < at
      session.trade[stock] =
        barred || halted ? NaN : tradeAt === 'open' ? (open[at] * price[at]) / close[at] : price[at]
      session.close[stock] = price[day]
    })
  }
  if (tradeAt !== 'open') return sessions
  return sessions.map((session, offset) => {
    const day = start + offset
    const hasOpens = market.open.some((row) => row[day] > 0)
    return hasOpens ? session : { ...sessionsOf(market, { start: day, end: day + 1 }, 'close')[0], late: true }
  })
}
