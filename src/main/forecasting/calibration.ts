import { clamp } from 'es-toolkit'
import { sigmoid } from '../discovery/edge-odds'
import type { Span } from '../market/split'
import type { Examples } from '../training/examples'
import type { Problem } from '../training/problem'
import type { Arrays, Engine } from '../training/program'
import { Ensemble, fitOf } from './ensemble'

/** Above zero, so that calibration never changes a ranking or a direction. */
const [LEAST, MOST] = [0.05, 2]
const NEWTON_STEPS = 12

/**
 * The a for which sigmoid(a · logit) best fits the span's moves. It has no intercept: a few months' share of rises says
 * little about the next. `logits` is [day, stock] over the span.
 */
export function fitSlope(logits: Float32Array, { stocks, days, moves, rises }: Examples, { start }: Span): number {
  let slope = LEAST
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [gradient, curvature] = [0, 1e-9]
    logits.forEach((logit, at) => {
      const cell = (at % stocks) * days + start + Math.floor(at / stocks)
      if (Number.isNaN(logit) || !moves.present[cell]) return
      const probability = sigmoid(slope * logit)
      gradient += (rises[cell] - probability) * logit
      curvature += probability * (1 - probability) * logit ** 2
    })
    slope = clamp(slope + gradient / curvature, LEAST, MOST)
  }
  return slope
}

/** The trained seeds, calibrated on the validation days. */
export async function calibratedEnsemble(engine: Engine, problem: Problem, members: Arrays[]): Promise<Ensemble> {
  const ensemble = new Ensemble(engine, problem.model, fitOf(problem, members))
  const { valid } = problem.spans
  ensemble.fit.slope = fitSlope(await ensemble.logits(problem, valid), problem.examples, valid)
  return ensemble
}
