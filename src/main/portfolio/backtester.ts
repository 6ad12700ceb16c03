import { memoize, once, range } from 'es-toolkit'
import type { BacktestRequest } from '@contract/results'
import { STRATEGY_FACTS } from '@contract/strategies'
import type { Market } from '../market/market'
import type { Span } from '../market/split'
import { rankingOf, type Ranking } from './ranking'
import { simulate, type Simulation } from './simulation'
import { firstPriceAfterCutoff, tapeOf, type TradeTime } from './tape'

type Rules = Omit<BacktestRequest, 'run' | 'index'>

const TRADED: Record<TradeTime, string> = {
  'previous-close': 'bought at the very close that the forecast is made from, as in the paper',
  open: 'traded at the open after the forecast',
  close:
    'traded at the close after the forecast, since the data lack opening prices or the plain closes to adjust them by'
}

const basisPointsOf = ({ paper, costBps, slippageBps }: Rules): number => (paper ? 0 : costBps + slippageBps)

/** The way from forecasts to a simulated portfolio, for runs and experiments. What the rules do not change is kept. */
export class Backtester {
  private readonly rankings: Ranking[]
  private readonly firstPrice = once(() => firstPriceAfterCutoff(this.market, this.span))
  private readonly tapeAt = memoize((tradeAt: TradeTime) => tapeOf(this.market, this.span, tradeAt))
  private readonly everyStockAt = memoize((tradeAt: TradeTime) => {
    const stocks = this.market.stocks.length
    const unranked = rankingOf(new Float32Array(stocks))
    const rankings = this.rankings.map(() => unranked)
    return simulate({ tape: this.tapeAt(tradeAt), rankings, strategy: 'top', top: stocks, swaps: 0, costRate: 0 })
      .values
  })

  /** `rise` is [day, stock]. */
  constructor(
    private readonly market: Market,
    rise: Float32Array,
    readonly span: Span
  ) {
    const stocks = market.stocks.length
    this.rankings = range(span.start, span.end).map((day) => rankingOf(rise.subarray(day * stocks, (day + 1) * stocks)))
  }

  simulationOf(rules: Rules): Simulation {
    const { strategy, top, swaps } = rules
    const tape = this.tapeAt(this.tradeTimeOf(rules))
    return { tape, rankings: this.rankings, strategy, top, swaps, costRate: basisPointsOf(rules) / 10_000 }
  }

  /** The values of every stock at equal weights and no cost, traded at the same time of day. */
  everyStock(rules: Rules): number[] {
    return this.everyStockAt(this.tradeTimeOf(rules))
  }

  describe(rules: Rules): string {
    const basisPoints = basisPointsOf(rules)
    const costs = basisPoints ? `${basisPoints} basis points a trade` : 'no cost'
    return `${STRATEGY_FACTS[rules.strategy].describe(rules)}, ${TRADED[this.tradeTimeOf(rules)]}, at ${costs}.`
  }

  private tradeTimeOf({ paper }: Rules): TradeTime {
    return paper ? 'previous-close' : this.firstPrice()
  }
}
