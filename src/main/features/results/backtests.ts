import { clamp, memoize, range } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { Backtest, BacktestRequest, Position } from '@contract/results'
import type { Period } from '@contract/runs'
import { firstFrom, toIsoDate, type Day } from '../../market/days'
import { spanOf } from '../../market/split'
import { drawdownsOf, monthlyReturns, performanceOf } from '../../portfolio/performance'
import { breakEvenRate, randomValues, shareBeaten, simulate, type Plan } from '../../portfolio/simulation'
import { rankingOf, STRATEGIES } from '../../portfolio/strategies'
import { firstPriceAfterCutoff, sessionsOf, type TradeTime } from '../../portfolio/tape'
import { warningsOn } from '../../portfolio/warnings'
import type { Store } from '../../store/database'
import { recordLook } from '../../store/looks'
import { marketData, requireDataset } from '../data/market-data'
import { openResults, type OpenRun } from '../runs/results'

const TRADED: Record<TradeTime, string> = {
  'previous-close': 'bought at the very close that the forecast is made from, as in the paper',
  open: 'traded at the open after the forecast',
  close:
    'traded at the close after the forecast, since the data lack opening prices or the plain closes to adjust them by'
}
/** Random portfolios get this many positions to simulate between them, so that a changed setting redraws at once. */
const RANDOM = { positions: 700_000, least: 20, most: 200 }

/** What no setting but the time of trading changes is worked out once for a run. */
const stageOf = memoize(
  ({ run, market, results }: OpenRun) =>
    memoize((period: Period) => {
      const span = spanOf(market.days, run.split[period])
      const stocks = market.stocks.length
      const rankings = range(span.start, span.end).map((day) =>
        rankingOf(results.rise.subarray(day * stocks, (day + 1) * stocks))
      )
      const tradingAt = memoize((tradeAt: TradeTime) => {
        const sessions = sessionsOf(market, span, tradeAt)
        const everything = STRATEGIES.top.of({ top: stocks, swaps: 0 })
        const unranked = rankingOf(new Float32Array(stocks))
        return {
          sessions,
          marketValues: simulate({
            sessions,
            rankings: rankings.map(() => unranked),
            strategy: everything,
            costRate: 0
          }).values
        }
      })
      return { span, rankings, tradingAt, days: market.days.slice(span.start, span.end) }
    }),
  { cache: new WeakMap() as unknown as Map<OpenRun, never> }
)

function planOf(opened: OpenRun, request: BacktestRequest, period: Period) {
  const { span, rankings, tradingAt, days } = stageOf(opened)(period)
  const tradeAt = request.paper ? 'previous-close' : firstPriceAfterCutoff(opened.market, span)
  const { sessions, marketValues } = tradingAt(tradeAt)
  const basisPoints = request.paper ? 0 : request.costBps + request.slippageBps
  const plan: Plan = {
    sessions,
    rankings,
    strategy: STRATEGIES[request.strategy].of(request),
    costRate: basisPoints / 10_000
  }
  const costs = basisPoints ? `${basisPoints} basis points a trade` : 'no cost'
  const method = `${STRATEGIES[request.strategy].describe(request)}, ${TRADED[tradeAt]}, at ${costs}.`
  return { plan, span, days, marketValues, method }
}

/** From the newest data, so that an index can be imported after the run. It is held from the close before the first day. */
function indexValues(store: Store, dataset: string, ticker: string, days: Day[]): number[] {
  const {
    days: own,
    price: [price]
  } = marketData(store, requireDataset(store, dataset)).marketOf([ticker])
  const first = firstFrom(own, days[0]) - 1
  if (first < 0 || own[own.length - 1] < days[days.length - 1] - 7)
    throw new UserError(
      'short-index',
      `${ticker} needs prices from before ${toIsoDate(days[0])} to ${toIsoDate(days[days.length - 1])}. Import them.`
    )
  const lastPrice = (index: number) => price.findLast((value, at) => at <= index && value > 0) ?? NaN
  const start = lastPrice(first)
  return days.map((day) => {
    const index = firstFrom(own, day + 1) - 1
    return (price[index] || lastPrice(index)) / start
  })
}

function randomBand(plan: Plan, top: number, apv: number): Backtest['random'] {
  const positions = plan.sessions.length * (4 + Math.min(top, plan.sessions[0].trade.length))
  const count = clamp(Math.floor(RANDOM.positions / positions), RANDOM.least, RANDOM.most)
  const portfolios = randomValues(plan, count)
  const sorted = plan.sessions.map((_, day) => Float64Array.from(portfolios.map((values) => values[day])).sort())
  const at = (share: number) => sorted.map((values) => values[Math.round(share * (count - 1))])
  return {
    count,
    low: at(0.05),
    high: at(0.95),
    beaten: shareBeaten(
      apv,
      portfolios.map((values) => values[values.length - 1])
    )
  }
}

export function backtest(store: Store, request: BacktestRequest, period: Period = 'test'): Backtest {
  const opened = openResults(store, request.run)
  const { run, market } = opened
  const { plan, span, days, marketValues, method } = planOf(opened, request, period)
  const dates = days.map(toIsoDate)
  const tickers = market.stocks.map(({ ticker }) => ticker)
  const held: number[][] = dates.map(() => [])
  const { values, turnover } = simulate(plan, { onClose: (day, account) => (held[day] = account.held) })
  const compared = request.index ? indexValues(store, run.dataset, request.index, days) : marketValues
  const performance = performanceOf(values, market.sessionsPerYear)
  const marketMonths = monthlyReturns(dates, compared)
  const breakEven = breakEvenRate(plan)
  if (period === 'test') recordLook(store, run, STRATEGIES[request.strategy].describe(request))

  const wanted = request.top * (request.strategy === 'long-short' ? 2 : 1)
  return {
    ...performance,
    simulated: run.simulated,
    method,
    dates,
    holdings: held.map((stocks) => stocks.map((stock) => tickers[stock])),
    drawdowns: drawdownsOf(values),
    months: [...monthlyReturns(dates, values)].map(([month, portfolio]) => ({
      month,
      portfolio,
      market: marketMonths.get(month) as number
    })),
    turnover,
    breakEvenBps: breakEven && breakEven * 10_000,
    market: { ...performanceOf(compared, market.sessionsPerYear), name: request.index ?? 'Every stock' },
    random: randomBand(plan, request.top, performance.apv),
    warnings: warningsOn(market, span, plan, held, wanted)
  }
}

/** What was held or traded on one test day, or on all of them. */
export function positionsOf(store: Store, request: BacktestRequest & { date?: string }): Position[] {
  const opened = openResults(store, request.run)
  const { plan, days } = planOf(opened, request, 'test')
  const dates = days.map(toIsoDate)
  const positions = [] as Position[]
  const trades = new Map<number, number>()
  const isAsked = (day: number) => dates[day] === (request.date ?? dates[day])
  simulate(plan, {
    onTrade: (day, stock, amount) => isAsked(day) && trades.set(stock, amount),
    onClose(day, { held, worth, value }) {
      for (const stock of isAsked(day) ? new Set([...held, ...trades.keys()]) : []) {
        const { ticker } = opened.market.stocks[stock]
        const probability = plan.rankings[day].probability[stock]
        positions.push({
          date: dates[day],
          ticker,
          weight: worth[stock] / value,
          traded: trades.get(stock) ?? 0,
          probability
        })
      }
      trades.clear()
    }
  })
  return positions
}
