import { grouped } from '@contract/wording'
import type { TaskContext } from './context'

/** Returns a function to call with each count of items done. The first count sets the clock, as it pays for the start. */
export function paced(context: TaskContext, stage: string, total: number): (count: number) => void {
  let done = 0
  let first: { at: number; done: number } | undefined
  context.report({ stage, fraction: 0 })
  return (count) => {
    done += count
    first ??= { at: performance.now(), done }
    const secondsLeft =
      done > first.done ? ((performance.now() - first.at) / 1000 / (done - first.done)) * (total - done) : undefined
    context.report({ stage: `${stage}: ${grouped(done)} of ${grouped(total)}`, fraction: done / total, secondsLeft })
  }
}
