import type { Observations } from '../dataset/examples'
import { outcomesIn } from '../dataset/question'
import { countOf, logLossOf, tallyOf } from '../evaluation/tallies'
import { fitEnsemble } from '../forecasting/fitting'
import { walkForward } from '../forecasting/walk'
import type { Span } from '../market/split'
import type { Engine } from '../numerics/program'
import { totalOf } from '../numerics/resampling'
import { Backtester } from '../portfolio/backtester'
import { performanceOf } from '../portfolio/performance'
import { simulate } from '../portfolio/simulation'
import { defineProblem } from '../training/problem'
import type { Cell, CellResult } from './cell'

/** The paper's section 5.5, and what it would cost to trade. */
const TOP_THREE = { strategy: 'top', top: 3, swaps: 1, costBps: 10, slippageBps: 0 } as const

/** Trains a cell just as `train` would with its seed, less the search for edges, and scores it. */
export async function runCell(
  engine: Engine,
  cell: Cell,
  observations: Observations,
  onEpoch: () => void
): Promise<Omit<CellResult, 'machine'>> {
  const { market } = observations
  const problem = defineProblem(observations, [], cell.split, cell.settings)
  const { valid, test } = problem.spans
  const stocks = market.stocks.length
  const curve: CellResult['curve'] = []
  await using ensemble = await fitEnsemble(
    engine,
    problem,
    { seed: cell.seed },
    ({ member, validLoss, validAccuracy }) => {
      if (member === 0) curve.push({ validLoss, validAccuracy })
      onEpoch()
    }
  )
  const rise = new Float32Array((test.end + 1) * stocks)
  rise.set(await ensemble.forecast(problem, { start: valid.start, end: test.end }), valid.start * stocks)
  await walkForward(engine, { ...cell, observations, prior: [] }, { fold: 0, fit: ensemble.fit, rise }, { onEpoch })

  const talliesIn = (span: Span) =>
    outcomesIn(market, rise, span, cell.band).map(({ day, outcomes }) => ({ day, tally: tallyOf(outcomes) }))
  const tested = talliesIn(test).filter(({ tally }) => countOf(tally))
  const backtester = new Backtester(market, rise, test)
  function portfolio(paper: boolean) {
    const { values } = simulate(backtester.simulationOf({ ...TOP_THREE, paper }))
    const { apv, sharpe } = performanceOf(values, market.sessionsPerYear)
    return { apv, sharpe: sharpe ?? 0 }
  }
  return {
    key: cell.key,
    validLogLoss: logLossOf(totalOf(talliesIn(valid).map(({ tally }) => tally))),
    days: tested.map(({ day }) => day),
    tallies: tested.map(({ tally }) => tally),
    curve,
    paper: portfolio(true),
    traded: portfolio(false)
  }
}
