import type { Progress } from '@contract/jobs'
import type { Store } from '../store/database'

/** What a task has to work with, inside its worker process. */
export interface TaskContext {
  store: Store
  /** For an endpoint. */
  key?: string
  report(progress: Progress): void
  /** Makes the task's last change in one transaction, in which a job's last step also marks its success. `change` returns notes for the job. */
  commit(change: () => string[]): void
}
