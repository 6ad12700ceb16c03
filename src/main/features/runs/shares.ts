import { availableParallelism, totalmem } from 'node:os'
import { clamp, minBy, range } from 'es-toolkit'
import type { Progress } from '@contract/jobs'
import type { TaskContext } from '../../jobs/context'
import { runInWorker } from '../../jobs/worker-process'
import type { StoredRun } from '../../store/runs'
import type { Problem } from '../../training/problem'
import type { Share } from './members'

/** The weights, their gradients and Adam's moments, and the copies that the engine and a checkpoint make. */
export const BYTES_PER_PARAMETER = 60
/** With room for the data, a step's intermediate values and the rest of the computer. */
const bytesPerShare = (parameters: number): number => 2 ** 31 + 4 * BYTES_PER_PARAMETER * parameters
/** Stocks × days × epochs. Less than this is trained before a helper has started. */
const WORTH_HELPERS = 5e5

/** It depends on the run and the machine alone, so that a resumed run is shared out as it was before. */
function shareCount({ model, examples, spans: { train } }: Problem): number {
  const { seeds, epochs } = model.settings
  if (examples.stocks * (train.end - train.start) * epochs < WORTH_HELPERS) return 1
  return clamp(
    Math.floor(totalmem() / bytesPerShare(model.parameters.count)),
    1,
    Math.min(seeds, availableParallelism())
  )
}

/** Models side by side use the cores better than threads within a step. This process takes the first share, and helpers the rest. */
export async function shareOut(
  run: StoredRun,
  problem: Problem,
  context: TaskContext,
  trainOwn: (share: Share, context: TaskContext) => Promise<void>
): Promise<void> {
  const count = shareCount(problem)
  const latest = new Map<number, Progress>()
  await Promise.all(
    range(count).map(async (index) => {
      function report(progress: Progress): void {
        latest.set(index, progress)
        context.report(minBy([...latest.values()], ({ fraction }) => fraction) ?? progress)
      }
      const share = { index, count }
      if (index === 0) await trainOwn(share, { ...context, report })
      else
        await runInWorker(
          { task: 'share', input: { run: run.name, share }, workspace: context.store.folder },
          { onProgress: report, isHelper: true }
        )
      latest.delete(index)
    })
  )
}
