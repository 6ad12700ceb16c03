import { median } from 'simple-statistics'
import { epochBatches } from '../dataset/batches'
import type { Engine } from '../numerics/program'
import { Random } from '../numerics/random'
import type { Problem } from './problem'
import { stepProgram } from './programs'
import { freshCheckpoint, stepInputs } from './trainer'

const WARM_UP = 2
const TIMED = 3

/** A few steps from a fixed start: the time of one, and the loss at the last, which every engine has to agree on. */
export async function trialStep(engine: Engine, problem: Problem): Promise<{ milliseconds: number; loss: number }> {
  const stepper = await engine.compile(stepProgram(problem))
  const random = Random.seeded(0)
  const times = [] as number[]
  stepper.write({ ...problem.fixed.values, ...freshCheckpoint(problem, random).state })
  const [starts] = epochBatches(problem.spans.train, problem.batching, random)
  let loss = NaN
  for (let step = 1; step <= WARM_UP + TIMED; step++) {
    const began = performance.now()
    loss = (await stepper.run(stepInputs(problem, starts, step, 1, random))).loss[0]
    times.push(performance.now() - began)
  }
  await stepper.dispose()
  return { milliseconds: median(times.slice(WARM_UP)), loss }
}
