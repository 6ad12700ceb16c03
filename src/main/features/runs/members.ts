import { meanBy } from 'es-toolkit'
import type { TaskContext } from '../../jobs/context'
import { stopwatch } from '../../jobs/pace'
import type { Engine } from '../../numerics/program'
import { RunFiles } from '../../store/run-files'
import { finishMember, listMembers, saveEpoch, type StoredRun } from '../../store/runs'
import type { Problem } from '../../training/problem'
import { randomFor, trainMembers, type MemberTraining } from '../../training/seeds'
import { freshCheckpoint } from '../../training/trainer'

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
export async function trainStoredMembers(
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
  const inherited = (member: number) =>
    run.parentId === null ? undefined : new RunFiles(store, run.parentId).readWeights(member)

  function trainingOf(member: number): MemberTraining {
    const whenDue = checkpointPacer()
    return {
      start: () =>
        files.readCheckpoint(member) ?? freshCheckpoint(problem, randomFor(run.seed, member), inherited(member)),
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
      },
      onTrained(best) {
        files.saveWeights(member, best.weights)
        finishMember(store, run.id, member, best.epoch)
        epochsDone[member] = epochs
        files.removeCheckpoint(member)
      }
    }
  }
  const unfinished = own.filter(({ bestEpoch }) => bestEpoch === null).map(({ member }) => trainingOf(member))
  await trainMembers(engine, problem, unfinished, engine.together)
}
