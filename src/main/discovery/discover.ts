import { MAX_FALSE_RATE } from '@contract/graphs'
import type { Problem } from '../training/problem'
import type { Engine } from '../training/program'
import { calibrateOn } from './calibration'
import { fitPopulation, priorLogOdds, sigmoid } from './edge-odds'
import { createWeigher, type Evidence } from './evidence'
import { falseDiscoveryRates } from './false-discovery'
import type { Reading } from './readings'
import { rollingWindows } from './windows'

/** What the evidence says of every edge. Matrices are [lag, source, target] unless marked. */
export type Discovery = {
  probability: Float32Array
  strength: Float32Array
  /** The log odds behind `probability`. */
  score: Float32Array
  /** The data's share of `score`: a log Bayes factor. */
  support: Float32Array
  /** The evidence in standard errors, calibrated on the decoys. */
  z: Float32Array
  effect: Float32Array
  standardError: Float32Array
  stability: Float32Array
  falseRate: Float32Array
  /** The edges that could be discovered overall or in some window, as places in the matrices above. */
  tracked: Float32Array
  /** [tracked edge, window] */
  windowEffect: Float32Array
  windowError: Float32Array
  windowFalseRate: Float32Array
}

/** Weighs every edge on the training days, and on each rolling window. docs/graph.md explains the steps. */
export async function discover(
  engine: Engine,
  problem: Problem,
  seeds: Reading[],
  decoys: Reading[]
): Promise<Discovery> {
  const {
    model: { settings, sizes },
    spans
  } = problem
  const weigherFor = (days: number) =>
    createWeigher(engine, problem.priorOn(spans.train.end - 1), sizes.stocks, settings.lags, days)

  const weigher = await weigherFor(spans.train.end - spans.train.start)
  const evidence = await weigher.weighAll(seeds, spans.train)
  const byChance: Float32Array[] = []
  for (const decoy of decoys) byChance.push((await weigher.weigh(decoy, spans.train)).zSquared)
  await weigher.dispose()

  const calibrated = calibrateOn(byChance)
  const zSquared = evidence.zSquared.map(calibrated)
  const population = fitPopulation(zSquared, settings.lags)
  const prior = problem.priorOn(problem.examples.days)
  const logOdds = priorLogOdds(population, prior, settings.sparsity)
  const support = zSquared.map((value, edge) => (evidence.standardError[edge] ? population.logBayesFactor(value) : 0))
  const score = support.map((value, edge) => value + logOdds[edge])
  const probability = score.map(sigmoid)
  const falseRate = falseDiscoveryRates(zSquared, population, prior)

  const windows = rollingWindows(spans)
  const windowWeigher = await weigherFor(windows[0].end - windows[0].start)
  const inWindows: (Pick<Evidence, 'effect' | 'standardError'> & { falseRate: Float32Array })[] = []
  for (const window of windows) {
    const { effect, standardError, zSquared } = await windowWeigher.weighAll(seeds, window)
    // Each window is one more chance to be fooled.
    const rates = falseDiscoveryRates(zSquared.map(calibrated), population, prior).map((rate) =>
      Math.min(1, rate * windows.length)
    )
    inWindows.push({ effect, standardError, falseRate: rates })
  }
  await windowWeigher.dispose()
  const allRates = [falseRate, ...inWindows.map((window) => window.falseRate)]
  const tracked = falseRate
    .keys()
    .filter((edge) => allRates.some((rates) => rates[edge] <= MAX_FALSE_RATE))
    .toArray()
  const overWindows = (figure: keyof (typeof inWindows)[number]) =>
    Float32Array.from(tracked.flatMap((edge) => inWindows.map((window) => window[figure][edge])))

  return {
    probability,
    strength: probability.map((value, edge) => value * evidence.effect[edge]),
    score,
    support,
    z: zSquared.map(Math.sqrt),
    effect: evidence.effect,
    standardError: evidence.standardError,
    stability: evidence.stability,
    falseRate,
    tracked: Float32Array.from(tracked),
    windowEffect: overWindows('effect'),
    windowError: overWindows('standardError'),
    windowFalseRate: overWindows('falseRate')
  }
}
