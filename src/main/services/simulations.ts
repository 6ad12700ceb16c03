import type { Backtest, BacktestRequest } from '@contract/results'
import type { Period } from '@contract/runs'
import { toIsoDate } from '../market/days'
import { spanOf } from '../market/split'
import { performanceOf } from '../portfolio/performance'
import { firstPriceAfterCutoff, simulate, topByForecast, type TradeTime } from '../portfolio/simulation'
import type { Store } from '../store/database'
import { openResults } from './results'

const TRADED: Record<TradeTime, string> = {
  'previous-close': 'bought at the very close that the forecast is made from, as in the paper',
  open: 'traded at the open after the forecast',
  close: 'traded at the close after the forecast, since the data lack opening prices'
}

export function backtest(
  store: Store,
  { run: name, paper, top, costBps }: BacktestRequest,
  period: Period = 'test'
): Backtest {
  const { run, market, results } = openResults(store, name)
  const span = spanOf(market.days, run.split[period])
  const tradeAt = paper ? 'previous-close' : firstPriceAfterCutoff(market, span)
  const costRate = paper ? 0 : costBps / 10_000
  const portfolio = simulate(market, span, {
    choose: topByForecast(results.rise, market.stocks.length, top),
    tradeAt,
    costRate
  })
  const everything = simulate(market, span, { choose: (tradable) => tradable, tradeAt, costRate: 0 })
  return {
    ...performanceOf(portfolio.values),
    simulated: run.simulated,
    method: `The top ${top} at equal weights, ${TRADED[tradeAt]}, at ${costRate ? `${costBps} basis points a trade` : 'no cost'}.`,
    dates: market.days.slice(span.start, span.end).map(toIsoDate),
    holdings: portfolio.holdings.map((held) => held.map((stock) => market.stocks[stock].ticker)),
    market: performanceOf(everything.values)
  }
}
