import type { Engine } from '../numerics/program'
import { Random } from '../numerics/random'
import { createForecaster } from './forecaster'
import type { Problem } from './problem'
import { stepProgram } from './programs'
import { trainMember, type Checkpoint, type Observer } from './trainer'

/** Each member has a stream of its own in each fold of a walk, so no result depends on the order of training. */
export const randomFor = (seed: number, member: number, fold = 0): Random => Random.seeded(seed, 1000 * fold + member)

/** One member of an ensemble that is still to be trained. */
export interface MemberTraining extends Observer {
  /** Asked for only when its turn comes, since weights are large. */
  start(): Checkpoint
  onTrained(best: Awaited<ReturnType<typeof trainMember>>): void
}

/** Trains the members in order, `together` at a time. */
export async function trainMembers(
  engine: Engine,
  problem: Problem,
  members: MemberTraining[],
  together = 1
): Promise<void> {
  const waiting = [...members]

  async function lane(): Promise<void> {
    const tools = {
      stepper: await engine.compile(stepProgram(problem)),
      forecaster: await createForecaster(engine, problem)
    }
    for (let member; (member = waiting.shift());)
      member.onTrained(await trainMember(problem, tools, member.start(), member))
    await Promise.all([tools.stepper.dispose(), tools.forecaster.dispose()])
  }

  const lanes = Array.from({ length: Math.min(together, waiting.length) }, () => lane())
  // No lane may still be writing when another's failure sends the run to another engine.
  await Promise.allSettled(lanes.map((each) => each.catch(() => waiting.splice(0))))
  await Promise.all(lanes)
}
