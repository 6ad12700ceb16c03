import { fork, type ChildProcess, type ForkOptions } from 'node:child_process'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { UserError, type Failure } from '@contract/errors'
import type { Progress } from '@contract/jobs'
import { SERIAL_NATIVE_CALLS } from '../scoring/scorer'
import type { TaskInput, TaskName, TaskResult } from './tasks'

export interface TaskRequest<Name extends TaskName = TaskName> {
  task: Name
  input: TaskInput<Name>
  workspace: string
  /** The job that the task is a step of, if any. */
  job?: { id: number; isLastStep: boolean }
  /** An endpoint's key, which travels with the request and is never stored. */
  key?: string
}

export type WorkerMessage = { progress: Progress } | { result: unknown } | { failure: Failure }

export const WORKER_DIED = 'worker-died'

const modules = createRequire(import.meta.url)

/** Inside Electron's own Node, one native allocation above 1 GiB ends the process. The `node` package has a real one. */
function realNode(): string {
  const { bin } = modules('node/package.json') as { bin: { node: string } }
  return join(dirname(modules.resolve('node/package.json')), bin.node)
}

/**
 * A training step allocates its results afresh. By default glibc maps each large block anew and the kernel zeroes it;
 * reusing freed memory saves a third of a `paper` step. Other C libraries ignore this.
 */
const REUSE_MEMORY = { GLIBC_TUNABLES: 'glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4000000000' }

const ENVIRONMENTS: Partial<Record<TaskName, object>> = {
  train: REUSE_MEMORY,
  share: REUSE_MEMORY,
  cells: REUSE_MEMORY,
  score: SERIAL_NATIVE_CALLS,
  scoringCost: SERIAL_NATIVE_CALLS
}

export function forkOnNode(entry: string, args: string[], options: ForkOptions = {}): ChildProcess {
  return fork(modules.resolve(entry), args, {
    execPath: realNode(),
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    ...options
  })
}

export function workerDied(code: number | null, signal: string | null): UserError {
  const remedy = 'What was saved is kept. Close other programs and try again.'
  return new UserError(
    WORKER_DIED,
    `The work stopped unexpectedly (${signal ?? `exit code ${code}`}), perhaps for lack of memory. ${remedy}`
  )
}

interface RunOptions {
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
  /** For one that a worker starts. It holds that worker's pipe open, so the job has not ended until it too is gone. */
  isHelper?: boolean
}

/** Runs one task in a process of its own, and settles only once that process and its helpers are gone. */
export function runInWorker<Name extends TaskName>(
  request: TaskRequest<Name>,
  { signal, onProgress, isHelper }: RunOptions = {}
): Promise<TaskResult<Name>> {
  const worker = forkOnNode('#worker', [], {
    env: { ...process.env, ...ENVIRONMENTS[request.task] },
    signal,
    killSignal: 'SIGKILL',
    // Drivers complain on their own, and a probe says what matters.
    stdio: ['ignore', isHelper ? 'inherit' : 'pipe', request.task === 'probe' ? 'ignore' : 'inherit', 'ipc']
  })
  worker.stdout?.resume()
  let last: WorkerMessage | undefined
  worker.on('message', (message: WorkerMessage) =>
    'progress' in message ? onProgress?.(message.progress) : (last = message)
  )
  worker.send(request)

  return new Promise((resolve, reject) => {
    worker.on('error', (error) => worker.pid === undefined && reject(error))
    worker.on('close', (code, killedBy) => {
      if (last && 'result' in last) return resolve(last.result as TaskResult<Name>)
      if (last && 'failure' in last) return reject(UserError.from(last.failure))
      reject(workerDied(code, killedBy))
    })
  })
}
