import type { Progress } from '@contract/jobs'
import type { Store } from '../store/database'

/** What a task has to work with, inside its worker process. */
export interface TaskContext {
  store: Store
  /** For an endpoint. */
  key?: string
  report(progress: Progress): void
  /** Makes the task's last change and marks its job as succeeded in one transaction. `change` returns the job's notes. */
  commit(change: () => string[]): void
}
