import { clamp, sum, sumBy } from 'es-toolkit'
import type { Examples } from '../dataset/examples'
import type { Span } from '../market/split'
import { sigmoid } from '../numerics/logistic'
import type { Arrays, Engine } from '../numerics/program'
import type { Problem } from '../training/problem'
import { Ensemble, fitOf } from './ensemble'

/** Above zero, so that calibration never changes a ranking or a direction. */
const LEAST = 0.05
const MOST = 2
const NEWTON_STEPS = 12

/**
 * The a for which sigmoid(a · logit) best fits the span's moves. It has no intercept: a few months' share of rises says
 * little about the next. `logits` is [day, stock] over the span.
 */
function fitSlope(
  logits: Float32Array,
  { stocks, days, moves, rises }: Examples,
  { start, end }: Span,
  cautious: boolean
): number {
  let slope = LEAST
  let error = 0
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const gradients = new Array<number>(end - start).fill(0)
    let curvature = 1e-9
    logits.forEach((logit, at) => {
      const day = Math.floor(at / stocks)
      const cell = (at % stocks) * days + start + day
      if (Number.isNaN(logit) || !moves.present[cell]) return
      const probability = sigmoid(slope * logit)
      gradients[day] += (rises[cell] - probability) * logit
      curvature += probability * (1 - probability) * logit ** 2
    })
    slope = clamp(slope + sum(gradients) / curvature, LEAST, MOST)
    // From whole days, since stocks move together.
    error = Math.sqrt(sumBy(gradients, (gradient) => gradient ** 2)) / curvature
  }
  return cautious ? Math.max(LEAST, slope - error) : slope
}

/** The trained seeds, calibrated on the validation days. */
export async function calibratedEnsemble(engine: Engine, problem: Problem, members: Arrays[]): Promise<Ensemble> {
  const ensemble = new Ensemble(engine, problem.model, fitOf(problem, members))
  const { valid } = problem.spans
  const { calibration } = problem.model.settings
  if (calibration !== 'none')
    ensemble.fit.slope = fitSlope(
      await ensemble.logits(problem, valid),
      problem.examples,
      valid,
      calibration === 'cautious'
    )
  return ensemble
}
