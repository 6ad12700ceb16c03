import { EventEmitter, on } from 'node:events'
import { isPassing, toFailure, UserError } from '@contract/errors'
import { isActive, type Job, type Progress } from '@contract/jobs'
import type { Store } from '../store/database'
import { activeJobOwners, insertJob, readJob, recentJobs, setJobStatus } from '../store/jobs'
import { becomeOwner, isAlive } from '../store/owners'
import { sweepPartials } from '../store/partials'
import { withReserve } from '../store/reserve'
import type { Step, TaskInput, TaskName } from './tasks'
import { runInWorker } from './worker-process'

/** What every feature works on. */
export interface Workspace extends Store {
  jobs: JobQueue
}

interface JobOptions {
  /** For an endpoint. */
  key?: string
  /** Takes back what was prepared for a job that fails or is cancelled. */
  undo?: () => void
}

interface Entry extends JobOptions {
  controller: AbortController
  progress?: Progress
}

/** These can take days, so they do not hold up the rest. */
const LANES: Partial<Record<Job['kind'], string>> = {
  score: 'score',
  download: 'download',
  benchmark: 'download',
  experiment: 'experiment'
}

/** Runs this process's jobs in turn, each step in a worker, and lists those of every process on the workspace. */
export class JobQueue extends EventEmitter<{ change: [Job] }> {
  private readonly own = new Map<number, Entry>()
  private owner?: string
  private readonly lanes = new Map<string, Promise<void>>()

  constructor(private readonly store: Store) {
    super()
    this.markOrphans()
  }

  /** A job of one step, which is the task of the same name. */
  submit<Kind extends Job['kind'] & TaskName>(
    kind: Kind,
    subject: string,
    input: TaskInput<Kind>,
    options: JobOptions = {}
  ): Job {
    return this.submitSteps(kind, subject, [{ task: kind, input } as Step], options)
  }

  /**
   * The steps run in turn, until one fails or the job is cancelled, and what each has committed stays. A job is resumed
   * by submitting it again, so a step has to skip what it finds done.
   */
  submitSteps(kind: Job['kind'], subject: string, steps: Step[], options: JobOptions = {}): Job {
    const insert = () =>
      insertJob(this.store, { kind, subject, input: steps, owner: (this.owner ??= becomeOwner(this.store.folder)) })
    const id = kind === 'remove' ? withReserve(this.store.folder, insert) : insert()
    const entry: Entry = { controller: new AbortController(), ...options }
    this.own.set(id, entry)
    const job = this.announce(id)
    const lane = LANES[kind] ?? 'rest'
    const ready = this.lanes.get(lane) ?? Promise.resolve()
    this.lanes.set(
      lane,
      ready.then(() => this.run(id, steps, entry)).catch((error: unknown) => this.abandon(job, error))
    )
    return job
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

  private async run(id: number, steps: Step[], entry: Entry): Promise<void> {
    const { signal } = entry.controller
    if (signal.aborted) return
    try {
      this.setStatus(id, 'running')
      this.announce(id)
      for (const [index, step] of steps.entries()) {
        signal.throwIfAborted()
        const onProgress = (progress: Progress) => {
          entry.progress = { ...progress, fraction: (index + progress.fraction) / steps.length }
          this.announce(id)
        }
        const job = { id, isLastStep: index === steps.length - 1 }
        await runInWorker({ ...step, workspace: this.store.folder, job, key: entry.key }, { signal, onProgress })
      }
      this.end(id, 'succeeded')
    } catch (error) {
      const failure = toFailure(error)
      if (signal.aborted) this.end(id, 'cancelled')
      else this.end(id, isPassing(failure) ? 'interrupted' : 'failed', failure)
    }
  }

  /** A worker marks its own success, with its results, so a cancellation that comes just too late undoes nothing. */
  private end(id: number, status: Job['status'], failure?: Job['failure']): void {
    sweepPartials(this.store.folder)
    const changed = this.setStatus(id, status, failure)
    if (changed && (status === 'failed' || status === 'cancelled')) this.own.get(id)?.undo?.()
    this.own.delete(id)
    this.announce(id)
  }

  /** When even a job's end cannot be stored, as on a full disk, its waiters still hear, and the next job still runs. */
  private abandon(job: Job, error: unknown): void {
    this.own.delete(job.id)
    this.emit('change', { ...job, status: 'interrupted', failure: toFailure(error) })
  }

  /** Nothing can be deleted while a job seems to be at work, so this has to fit on a full disk too. */
  private setStatus(id: number, status: Job['status'], failure?: Job['failure']): boolean {
    return withReserve(this.store.folder, () => setJobStatus(this.store, id, status, failure))
  }

  private announce(id: number): Job {
    const job = { ...readJob(this.store, id), progress: this.own.get(id)?.progress }
    // A job's end is announced once, when its worker is gone.
    if (isActive(job) || !this.own.has(id)) this.emit('change', job)
    return job
  }

  private markOrphans(): void {
    for (const { id, owner } of activeJobOwners(this.store)) {
      const isOrphan = owner === this.owner ? !this.own.has(id) : !isAlive(this.store.folder, owner)
      if (isOrphan) this.setStatus(id, 'interrupted')
    }
  }
}
