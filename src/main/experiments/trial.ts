import { range } from 'es-toolkit'
import type { Observations } from '../dataset/examples'
import { outcomesIn } from '../dataset/question'
import { countOf, logLossOf, tallyOf } from '../evaluation/tallies'
import { calibratedEnsemble } from '../forecasting/calibration'
import { forecastFold } from '../forecasting/fold'
import type { Span } from '../market/split'
import type { Engine } from '../numerics/program'
import { Random } from '../numerics/random'
import { totalOf } from '../numerics/resampling'
import { performanceOf } from '../portfolio/performance'
import { simulate } from '../portfolio/simulation'
import { rankingOf, STRATEGIES } from '../portfolio/strategies'
import { firstPriceAfterCutoff, sessionsOf, type TradeTime } from '../portfolio/tape'
import { defineProblem } from '../training/problem'
import { trainSeeds } from '../training/seeds'
import { laterFolds } from '../training/walk-forward'
import type { Cell, CellResult } from './cell'

const USUAL = { top: 3, swaps: 1, costRate: 0.001 }

/** Trains a cell just as `train` would with its seed, less the search for edges, and scores it. */
export async function runCell(
  engine: Engine,
  cell: Cell,
  observations: Observations,
  onEpoch: () => void
): Promise<Omit<CellResult, 'machine'>> {
  const { key, settings, split, walk, seed } = cell
  const { market } = observations
  const problem = defineProblem(observations, [], split, settings)
  const { valid, test } = problem.spans
  const stocks = market.stocks.length
  const starts = range(settings.seeds).map((member) => ({ random: Random.seeded(seed, member) }))
  const trained = await trainSeeds(engine, problem, starts, onEpoch)
  await using ensemble = await calibratedEnsemble(
    engine,
    problem,
    trained.map(({ weights }) => weights)
  )
  const rise = new Float32Array((test.end + 1) * stocks)
  rise.set(await ensemble.forecast(problem, { start: valid.start, end: test.end }), valid.start * stocks)

  let { fit } = ensemble
  for (const [fold, later] of (walk ? laterFolds(market.days, split, walk) : []).entries())
    fit = await forecastFold(
      engine,
      { observations, prior: [], settings, seed, fold, split: later },
      fit,
      rise,
      onEpoch
    )

  const talliesIn = (span: Span) =>
    outcomesIn(market, rise, span, cell.band).map(({ day, outcomes }) => ({ day, tally: tallyOf(outcomes) }))
  const tested = talliesIn(test).filter(({ tally }) => countOf(tally))
  const rankings = range(test.start, test.end).map((day) => rankingOf(rise.subarray(day * stocks, (day + 1) * stocks)))
  function portfolio(tradeAt: TradeTime, costRate: number) {
    const { values } = simulate({
      sessions: sessionsOf(market, test, tradeAt),
      rankings,
      strategy: STRATEGIES.top.of(USUAL),
      costRate
    })
    const { apv, sharpe } = performanceOf(values, market.sessionsPerYear)
    return { apv, sharpe: sharpe ?? 0 }
  }
  return {
    key,
    validLogLoss: logLossOf(totalOf(talliesIn(valid).map(({ tally }) => tally))),
    days: tested.map(({ day }) => day),
    tallies: tested.map(({ tally }) => tally),
    curve: trained[0].epochs.map(({ validLoss, validAccuracy }) => ({ validLoss, validAccuracy })),
    paper: portfolio('previous-close', 0),
    traded: portfolio(firstPriceAfterCutoff(market, test), USUAL.costRate)
  }
}
