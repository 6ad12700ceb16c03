import { MAX_FALSE_RATE } from '@contract/graphs'
import { windowsOf } from '../dataset/batches'
import type { Examples, Panel } from '../dataset/examples'
import { returnColumn } from '../dataset/features'
import type { GraphPrior } from '../model/graph-prior'
import { sigmoid } from '../numerics/logistic'
import type { Engine } from '../numerics/program'
import { Random } from '../numerics/random'
import type { Problem } from '../training/problem'
import { calibrateOn } from './calibration'
import { edgeOdds } from './edge-odds'
import { variablesOf, recalibrated, signalsOf, weigh, type Evidence, type Variables } from './evidence'
import { falseDiscoveryRates } from './false-discovery'
import type { Moves } from './own-moves'
import { createRegressor } from './regression'
import { rollingWindows } from './windows'

/** What the evidence says of every edge. Matrices are [lag, source, target] unless marked. */
export type Discovery = {
  probability: Float32Array
  strength: Float32Array
  /** The log odds behind `probability`. */
  score: Float32Array
  /** The data's share of `score`: a log Bayes factor. */
  support: Float32Array
  /** 1 where the target answers to the size of the source's move, and 0 where to the move. The next three are of that channel. */
  bySize: Float32Array
  /** The evidence in standard errors, calibrated on the decoys. */
  z: Float32Array
  effect: Float32Array
  standardError: Float32Array
  falseRate: Float32Array
  /** The edges that could be discovered overall or in some window, as places in the matrices above. */
  tracked: Float32Array
  /** [tracked edge, window] */
  windowEffect: Float32Array
  windowError: Float32Array
  windowFalseRate: Float32Array
}

/** One column of a panel on the days before the test period, which discovery never sees. */
function movesOf({ examples: { stocks, days }, spans }: Problem, panel: Panel, column = 0): Moves {
  const cut = (matrix: Float32Array) => windowsOf(matrix, { stocks, days, width: 1 }, [0], spans.valid.end)
  const values = panel.present.map((_, cell) => panel.values[cell * panel.width + column])
  return { stocks, days: spans.valid.end, values: cut(values), present: cut(panel.present) }
}

/** Each day's sign is drawn by lot. Crises and all that stocks share on a day stay, and no lead can. */
function decoyOf(moves: Moves, random: Random): Moves {
  const signs = Float32Array.from({ length: moves.days }, () => 2 * random.below(2) - 1)
  return { ...moves, values: moves.values.map((move, cell) => move * signs[cell % moves.days]) }
}

/** Nothing leads a driver here, since it is never forecast. */
function withoutDriverTargets(prior: GraphPrior, { stocks, lastDays }: Examples): GraphPrior {
  const ofStocks = (flags: Float32Array) => flags.map((flag, edge) => (lastDays[edge % stocks] < 0 ? 0 : flag))
  return { ...prior, free: ofStocks(prior.free), required: ofStocks(prior.required) }
}

async function weighTrainingDays(engine: Engine, problem: Problem, moves: Moves, prior: GraphPrior) {
  const { lags, decoys, priceFeatures } = problem.model.settings
  const { train } = problem.spans
  await using regressor = await createRegressor(engine, moves, prior, lags, train.end - train.start)
  // Sources pass on what a forecast may read of them. Unlike the targets, they include the drivers.
  const signals = signalsOf(movesOf(problem, problem.examples.prices, returnColumn(priceFeatures)), train)
  const read = (targets: Moves) => variablesOf(regressor, targets, signals, problem.whitening, train)

  const byChance: Float32Array[] = []
  for (let decoy = 0; decoy < decoys; decoy++) {
    const { move, size } = await weigh(regressor, await read(decoyOf(moves, Random.seeded(0, decoy))), train)
    byChance.push(move.zSquared, size.zSquared)
  }
  const calibrate = calibrateOn(byChance)
  const variables = await read(moves)
  return { variables, calibrate, evidence: recalibrated(await weigh(regressor, variables, train), calibrate) }
}

async function weighWindows(engine: Engine, problem: Problem, moves: Moves, prior: GraphPrior, variables: Variables) {
  const windows = rollingWindows(problem.spans)
  const days = windows[0].end - windows[0].start
  await using regressor = await createRegressor(engine, moves, prior, problem.model.settings.lags, days)
  const weighed: Evidence[] = []
  for (const window of windows) weighed.push(await weigh(regressor, variables, window))
  return weighed
}

/** Weighs every edge on the training days, and on each rolling window. docs/graph.md explains the steps. */
export async function discover(engine: Engine, problem: Problem): Promise<Discovery> {
  const { lags, sparsity } = problem.model.settings
  const moves = movesOf(problem, problem.examples.moves)
  const trainingPrior = problem.priorOn(problem.spans.train.end - 1)
  const prior = withoutDriverTargets(problem.priorOn(problem.examples.days), problem.examples)

  const { variables, calibrate, evidence } = await weighTrainingDays(engine, problem, moves, trainingPrior)
  const falseRate = falseDiscoveryRates(evidence, lags, prior)
  const { score, support, bySize } = edgeOdds(evidence, lags, prior, sparsity)

  const inWindows = await weighWindows(engine, problem, moves, trainingPrior, variables)
  // Each window is one more chance to be fooled, and all of them together get half of the error that the training days do.
  const windowRates = inWindows.map((each) =>
    falseDiscoveryRates(recalibrated(each, calibrate), lags, prior).map((rate) =>
      Math.min(1, 2 * inWindows.length * rate)
    )
  )
  const tracked = falseRate
    .keys()
    .filter((edge) => falseRate[edge] <= MAX_FALSE_RATE || windowRates.some((rates) => rates[edge] <= MAX_FALSE_RATE))
    .toArray()
  // An edge that lasted for only a window or two shows its channel there.
  for (const edge of tracked) {
    const peak = (channel: keyof Evidence) => Math.max(...inWindows.map((each) => each[channel].zSquared[edge]))
    if (falseRate[edge] > MAX_FALSE_RATE) bySize[edge] = Number(peak('size') > peak('move'))
  }

  const slopesOf = ({ move, size }: Evidence, edge: number) => (bySize[edge] ? size : move)
  const overall = (figure: 'effect' | 'standardError' | 'zSquared') =>
    bySize.map((_, edge) => slopesOf(evidence, edge)[figure][edge])
  const overWindows = (figureOf: (window: number, edge: number) => number) =>
    Float32Array.from(tracked.flatMap((edge) => inWindows.map((_, window) => figureOf(window, edge))))
  const probability = score.map(sigmoid)
  const effect = overall('effect')
  return {
    probability,
    strength: probability.map((value, edge) => value * effect[edge]),
    score,
    support,
    bySize,
    z: overall('zSquared').map(Math.sqrt),
    effect,
    standardError: overall('standardError'),
    falseRate,
    tracked: Float32Array.from(tracked),
    windowEffect: overWindows((window, edge) => slopesOf(inWindows[window], edge).effect[edge]),
    windowError: overWindows((window, edge) => slopesOf(inWindows[window], edge).standardError[edge]),
    windowFalseRate: overWindows((window, edge) => windowRates[window][edge])
  }
}
