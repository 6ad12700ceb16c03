import { meanBy } from 'es-toolkit'
import type { TaskContext } from '../../jobs/context'
import { stopwatch } from '../../jobs/pace'
import type { Engine } from '../../numerics/program'
import { Random } from '../../numerics/random'
import { RunFiles } from '../../store/run-files'
import { finishMember, listMembers, saveEpoch, type StoredRun } from '../../store/runs'
import { createForecaster } from '../../training/forecaster'
import type { Problem } from '../../training/problem'
import { stepProgram } from '../../training/programs'
import { freshCheckpoint, trainMember, type Observer } from '../../training/trainer'

const MIN_CHECKPOINT_GAP_MS = 1000

/** Saves often enough to lose little, and seldom enough that saving takes a twentieth of the time at most. */
function checkpointPacer(): (save: () => Promise<void>) => Promise<void> {
  let due = performance.now() + MIN_CHECKPOINT_GAP_MS
  return async (save) => {
    const began = performance.now()
    if (began < due) return
    await save()
    due = performance.now() + Math.max(MIN_CHECKPOINT_GAP_MS, 20 * (performance.now() - began))
  }
}

/** Every `count`th seed from `index`. */
export interface Share {
  index: number
  count: number
}

/** Trains the share's unfinished members, each from its checkpoint if it has one, and as many at once as the engine likes. */
export async function trainMembers(
  engine: Engine,
  run: StoredRun,
  problem: Problem,
  share: Share,
  context: TaskContext,
  onStep?: (milliseconds: number) => void
): Promise<void> {
  const { store } = context
  const { epochs } = run.settings
  const files = new RunFiles(store, run.id)
  const members = listMembers(store, run.id)
  const secondsLeft = stopwatch()
  const own = members.filter(({ member }) => member % share.count === share.index)
  const epochsDone = members.map(({ bestEpoch }) => (bestEpoch === null ? 0 : epochs))
  const waiting = own.filter(({ bestEpoch }) => bestEpoch === null)

  async function lane(): Promise<void> {
    if (!waiting.length) return
    const tools = {
      stepper: await engine.compile(stepProgram(problem)),
      forecaster: await createForecaster(engine, problem)
    }
    const whenDue = checkpointPacer()
    for (let next; (next = waiting.shift());) {
      const { member } = next
      const inherited = () =>
        run.parentId === null ? undefined : new RunFiles(store, run.parentId).readWeights(member)
      const start =
        files.readCheckpoint(member) ?? freshCheckpoint(problem, Random.seeded(run.seed, member), inherited())
      const observer: Observer = {
        onStep(milliseconds, done) {
          onStep?.(milliseconds)
          epochsDone[member] = done
          const fraction = meanBy(own, (each) => epochsDone[each.member]) / epochs
          const stage = `Training model ${member + 1} of ${members.length}, epoch ${Math.ceil(done)}`
          context.report({ stage, fraction, secondsLeft: secondsLeft(fraction) })
        },
        async onEpoch(epoch, checkpoint) {
          saveEpoch(store, run.id, { member, ...epoch })
          await whenDue(async () => files.saveCheckpoint(member, await checkpoint()))
        }
      }
      const best = await trainMember(problem, tools, start, observer)
      files.saveWeights(member, best.weights)
      finishMember(store, run.id, member, best.epoch)
      epochsDone[member] = epochs
      files.removeCheckpoint(member)
    }
    await Promise.all([tools.stepper.dispose(), tools.forecaster.dispose()])
  }

  const lanes = Array.from({ length: Math.min(engine.together ?? 1, waiting.length) }, () => lane())
  // No lane may still be writing when another's failure sends the run to another engine.
  await Promise.allSettled(lanes.map((each) => each.catch(() => waiting.splice(0))))
  await Promise.all(lanes)
}
