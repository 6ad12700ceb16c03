import { range } from 'es-toolkit'
import type { Epoch } from '@contract/runs'
import type { Arrays, Engine } from '../numerics/program'
import type { Problem } from '../training/problem'
import { randomFor, trainMembers, type MemberTraining } from '../training/seeds'
import { freshCheckpoint } from '../training/trainer'
import { calibratedEnsemble } from './calibration'
import type { Ensemble } from './ensemble'

interface Start {
  seed: number
  /** Of a walk, whose first is 0. */
  fold?: number
  /** [member]: to go on from. */
  weights?: Arrays[]
}

/** Trains and calibrates an ensemble in memory. A run's first fit takes the same two steps, and saves as it goes. */
export async function fitEnsemble(
  engine: Engine,
  problem: Problem,
  { seed, fold, weights }: Start,
  onEpoch: (epoch: Epoch) => void
): Promise<Ensemble> {
  const trained: Arrays[] = []
  const members = range(problem.model.settings.seeds).map((member): MemberTraining => ({
    start: () => freshCheckpoint(problem, randomFor(seed, member, fold), weights?.[member]),
    onEpoch: (epoch) => onEpoch({ member, ...epoch }),
    onTrained: (best) => (trained[member] = best.weights)
  }))
  await trainMembers(engine, problem, members)
  return calibratedEnsemble(engine, problem, trained)
}
