import { clamp, memoize } from 'es-toolkit'
import { UserError } from '@contract/errors'
import {
  backtestRequest,
  type Backtest,
  type BacktestRequest,
  type Performance,
  type Position
} from '@contract/results'
import type { Period } from '@contract/runs'
import { STRATEGY_FACTS } from '@contract/strategies'
import { firstFrom, toIsoDate, type Day } from '../../market/days'
import { spanOf } from '../../market/split'
import { Backtester } from '../../portfolio/backtester'
import { drawdownsOf, monthlyReturns, performanceOf } from '../../portfolio/performance'
import { breakEvenRate, randomValues, shareBeaten, simulate, type Simulation } from '../../portfolio/simulation'
import { warningsOn } from '../../portfolio/warnings'
import type { Store } from '../../store/database'
import { lookAt } from '../../store/looks'
import { marketData, requireDataset } from '../data/market-data'
import { openResults, type OpenRun } from '../runs/results'
import type { Showing } from './showing'

/** Random portfolios get this many positions to simulate between them, so that a changed setting redraws at once. */
const RANDOM = { positions: 700_000, least: 20, most: 200 }

/** Kept while the run is open. */
const backtestersOf = memoize(
  ({ run, market, results }: OpenRun) =>
    memoize((period: Period) => new Backtester(market, results.rise, spanOf(market.days, run.split[period]))),
  { cache: new WeakMap() as unknown as Map<OpenRun, never> }
)

function openBacktest(store: Store, request: BacktestRequest, period: Period) {
  const opened = openResults(store, request.run)
  const { run, market } = opened
  const backtester = backtestersOf(opened)(period)
  const days = market.days.slice(backtester.span.start, backtester.span.end)
  return { run, market, backtester, days, simulation: backtester.simulationOf(request) }
}

/** By the default rules, on the validation days, which may be looked at freely. */
export function validationPerformance(store: Store, run: string): Performance {
  const { market, simulation } = openBacktest(store, backtestRequest.parse({ run }), 'valid')
  return performanceOf(simulate(simulation).values, market.sessionsPerYear)
}

/** From the newest data, so that an index can be imported after the run. It is held from the close before the first day. */
function indexValues(store: Store, dataset: string, ticker: string, days: Day[]): number[] {
  const data = marketData(store, requireDataset(store, dataset))
  if (data.stocks[data.indexOf(ticker)].kind === 'rate')
    throw new UserError(
      'not-a-holding',
      `${ticker} is a rate, which cannot be held. Compare with an index, a fund or a stock.`
    )
  const {
    days: own,
    price: [price]
  } = data.marketOf([ticker])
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

function randomBand(simulation: Simulation, apv: number): Backtest['random'] {
  const positions = simulation.tape.length * (4 + Math.min(simulation.top, simulation.tape[0].trade.length))
  const count = clamp(Math.floor(RANDOM.positions / positions), RANDOM.least, RANDOM.most)
  const portfolios = randomValues(simulation, count)
  const sorted = simulation.tape.map((_, day) => Float64Array.from(portfolios.map((values) => values[day])).sort())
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

export function backtest(store: Store, request: BacktestRequest): Showing<Backtest> {
  const { run, market, backtester, days, simulation } = openBacktest(store, request, 'test')
  const dates = days.map(toIsoDate)
  const tickers = market.stocks.map(({ ticker }) => ticker)
  const held: number[][] = dates.map(() => [])
  const { values, turnover } = simulate(simulation, { onClose: (day, account) => (held[day] = account.held) })
  const compared = request.index ? indexValues(store, run.dataset, request.index, days) : backtester.everyStock(request)
  const performance = performanceOf(values, market.sessionsPerYear)
  const marketMonths = monthlyReturns(dates, compared)
  const breakEven = breakEvenRate(simulation)

  const value = {
    ...performance,
    simulated: run.simulated,
    method: backtester.describe(request),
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
    random: randomBand(simulation, performance.apv),
    warnings: warningsOn(market, backtester.span, simulation, held)
  }
  return { value, looks: [lookAt(run, STRATEGY_FACTS[request.strategy].describe(request))] }
}

/** What was held or traded on one test day, or on all of them. */
export function positionsOf(store: Store, request: BacktestRequest & { date?: string }): Position[] {
  const { market, days, simulation } = openBacktest(store, request, 'test')
  const dates = days.map(toIsoDate)
  const positions = [] as Position[]
  const trades = new Map<number, number>()
  const isAsked = (day: number) => dates[day] === (request.date ?? dates[day])
  simulate(simulation, {
    onTrade: (day, stock, amount) => isAsked(day) && trades.set(stock, amount),
    onClose(day, { held, worth, value }) {
      for (const stock of isAsked(day) ? new Set([...held, ...trades.keys()]) : []) {
        const { ticker } = market.stocks[stock]
        const probability = simulation.rankings[day].probability[stock]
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
