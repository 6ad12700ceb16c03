import { grouped } from '@contract/wording'
import type { TaskContext } from './context'

/** Returns a function from the fraction done to the seconds left. Its first call sets the clock, as that pays for the start. */
export function stopwatch(): (fraction: number) => number | undefined {
  let first: { at: number; fraction: number } | undefined
  return (fraction) => {
    first ??= { at: performance.now(), fraction }
    if (fraction > first.fraction)
      return ((performance.now() - first.at) / 1000 / (fraction - first.fraction)) * (1 - fraction)
  }
}

/** Returns a function to call with each count of items done. */
export function paced(context: TaskContext, stage: string, total: number): (count: number) => void {
  let done = 0
  const secondsLeft = stopwatch()
  context.report({ stage, fraction: 0 })
  return (count) => {
    const fraction = (done += count) / total
    context.report({
      stage: `${stage}: ${grouped(done)} of ${grouped(total)}`,
      fraction,
      secondsLeft: secondsLeft(fraction)
    })
  }
}
