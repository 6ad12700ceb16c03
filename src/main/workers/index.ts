import { constants, getPriority, setPriority } from 'node:os'
import { toFailure } from '@contract/errors'
import type { TaskContext } from '../jobs/context'
import type { TaskRequest, WorkerMessage } from '../jobs/worker-process'
import { openStore, transaction } from '../store/database'
import { addJobNotes, setJobStatus } from '../store/jobs'
import { tasks } from './tasks'

const PROGRESS_GAP_MS = 200

const parent = process.ppid
const send = (message: WorkerMessage, then?: () => void) =>
  process.send?.(message, undefined, undefined, then ?? (() => undefined))

/** No worker outlives its parent. The event alone is not enough, since a busy task never hears it. */
function stopIfOrphaned(): void {
  if (process.ppid !== parent || !process.connected) process.exit(1)
}

function contextFor({ workspace, job, key }: TaskRequest): TaskContext {
  const store = openStore(workspace)
  let last = { at: -Infinity, hasTimeLeft: false }
  return {
    store,
    key: key ?? process.env.CAUSALSTOCK_API_KEY,
    report(progress) {
      // Progress that does not say the time left marks a new stage, and is always worth telling.
      const hasTimeLeft = progress.secondsLeft !== undefined
      if (hasTimeLeft && last.hasTimeLeft && performance.now() - last.at < PROGRESS_GAP_MS) return
      stopIfOrphaned()
      last = { at: performance.now(), hasTimeLeft }
      send({ progress })
    },
    commit: (change) =>
      transaction(store, () => {
        const notes = change()
        stopIfOrphaned()
        if (job) addJobNotes(store, job.id, notes)
        if (job?.isLastStep) setJobStatus(store, job.id, 'succeeded')
      })
  }
}

async function perform(request: TaskRequest): Promise<WorkerMessage> {
  try {
    const task = (await tasks[request.task]()) as (input: TaskRequest['input'], context: TaskContext) => unknown
    return { result: await task(request.input, contextFor(request)) }
  } catch (error) {
    return { failure: toFailure(error) }
  }
}

process.on('disconnect', stopIfOrphaned)
process.once('message', (request: TaskRequest) => {
  void perform(request).then((outcome) => send(outcome, () => process.exit(0)))
})

// Leaves the window first in line for the processor. A process that is already lower may not raise itself.
if (getPriority() < constants.priority.PRIORITY_BELOW_NORMAL) setPriority(constants.priority.PRIORITY_BELOW_NORMAL)
