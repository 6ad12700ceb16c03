import { EventEmitter, on } from 'node:events'
import { toFailure, UserError } from '@contract/errors'
import { isActive, type Job, type Progress } from '@contract/jobs'
import type { Store } from '../store/database'
import { activeJobOwners, insertJob, readJob, recentJobs, setJobStatus } from '../store/jobs'
import type { TaskInput } from './tasks'
import { runInWorker, WORKER_DIED } from './worker-process'

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

interface Entry {
  controller: AbortController
  progress?: Progress
  /** Takes back what was prepared for a job that fails or is cancelled. */
  undo?: () => void
}

/** Runs this process's jobs one at a time, each in a worker, and lists those of every process on the workspace. */
export class JobQueue extends EventEmitter<{ change: [Job] }> {
  private readonly own = new Map<number, Entry>()
  private tail = Promise.resolve()

  constructor(private readonly store: Store) {
    super()
    this.markOrphans()
  }

  submit<Kind extends Job['kind']>(kind: Kind, subject: string, input: TaskInput<Kind>, undo?: () => void): Job {
    const id = insertJob(this.store, kind, subject, input)
    const entry: Entry = { controller: new AbortController(), undo }
    this.own.set(id, entry)
    this.tail = this.tail.then(() => this.run(id, kind, input, entry))
    return this.announce(id)
  }

  list(): Job[] {
    this.markOrphans()
    return recentJobs(this.store).map((job) => ({ ...job, progress: this.own.get(job.id)?.progress }))
  }

  get busy(): boolean {
    return this.own.size > 0
  }

  cancel(id: number): void {
    const entry = this.own.get(id)
    if (!entry) {
      if (isActive(readJob(this.store, id)))
        throw new UserError('not-ours', 'Another window or a terminal started this job. Stop it there.')
      return
    }
    entry.controller.abort()
    if (readJob(this.store, id).status === 'queued') this.end(id, 'cancelled')
  }

  /** The job as it ended. */
  async finished(job: Job, onProgress?: (progress: Progress) => void): Promise<Job> {
    if (!this.own.has(job.id)) return readJob(this.store, job.id)
    for await (const [changed] of on(this, 'change') as AsyncIterable<[Job]>) {
      if (changed.id === job.id && !isActive(changed)) return changed
      if (changed.id === job.id && changed.progress) onProgress?.(changed.progress)
    }
    return job
  }

  private async run(id: number, task: Job['kind'], input: TaskInput<Job['kind']>, entry: Entry): Promise<void> {
    const { signal } = entry.controller
    if (signal.aborted) return
    const onProgress = (progress: Progress) => {
      entry.progress = progress
      this.announce(id)
    }
    try {
      setJobStatus(this.store, id, 'running')
      this.announce(id)
      await runInWorker({ task, input, workspace: this.store.folder, jobId: id }, { signal, onProgress })
      this.end(id, 'succeeded')
    } catch (error) {
      const failure = toFailure(error)
      if (signal.aborted) this.end(id, 'cancelled')
      else this.end(id, failure.code === WORKER_DIED ? 'interrupted' : 'failed', failure)
    }
  }

  /** A worker marks its own success, with its results, so a cancellation that comes just too late undoes nothing. */
  private end(id: number, status: Job['status'], failure?: Job['failure']): void {
    const changed = setJobStatus(this.store, id, status, { failure })
    if (changed && (status === 'failed' || status === 'cancelled')) this.own.get(id)?.undo?.()
    this.own.delete(id)
    this.announce(id)
  }

  private announce(id: number): Job {
    const job = { ...readJob(this.store, id), progress: this.own.get(id)?.progress }
    // A job's end is announced once, when its worker is gone.
    if (isActive(job) || !this.own.has(id)) this.emit('change', job)
    return job
  }

  private markOrphans(): void {
    for (const { id, pid } of activeJobOwners(this.store))
      if (!isAlive(pid)) setJobStatus(this.store, id, 'interrupted')
  }
}
