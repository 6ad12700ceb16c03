import type { Epoch } from '@contract/runs'
import type { Arrays, Engine } from '../numerics/program'
import type { Random } from '../numerics/random'
import { createForecaster } from './forecaster'
import type { Problem } from './problem'
import { stepProgram } from './programs'
import { freshCheckpoint, trainMember } from './trainer'

/** Trains one model from each start, in memory and with no checkpoints. */
export async function trainSeeds(
  engine: Engine,
  problem: Problem,
  starts: { random: Random; weights?: Arrays }[],
  onEpoch: () => void
) {
  const tools = {
    stepper: await engine.compile(stepProgram(problem)),
    forecaster: await createForecaster(engine, problem)
  }
  const trained: { weights: Arrays; epochs: Omit<Epoch, 'member'>[] }[] = []
  for (const start of starts) {
    const epochs: Omit<Epoch, 'member'>[] = []
    const observer = {
      onEpoch(epoch: Omit<Epoch, 'member'>) {
        epochs.push(epoch)
        onEpoch()
      }
    }
    const { weights } = await trainMember(
      problem,
      tools,
      freshCheckpoint(problem, start.random, start.weights),
      observer
    )
    trained.push({ weights, epochs })
  }
  await Promise.all([tools.stepper.dispose(), tools.forecaster.dispose()])
  return trained
}
