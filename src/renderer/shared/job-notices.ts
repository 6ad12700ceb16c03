import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import { UserError, type Failure } from '@contract/errors'
import type { Job } from '@contract/jobs'

/** A job whose process was killed has had no chance to say why. */
const DIED: Failure = { code: 'worker-died', message: 'The program that ran it has stopped. What was saved is kept.' }

export const failureOf = ({ status, failure }: Job): Failure | undefined =>
  failure ?? (status === 'interrupted' ? DIED : undefined)

export class JobFailure extends UserError {
  constructor(
    readonly job: Job,
    { code, message, option }: Failure
  ) {
    super(code, message, option)
  }
}

/** Jobs that failed, died or left warnings. Each is shown once, on every screen, until it is dismissed. */
export const useJobNotices = defineStore('job-notices', () => {
  const shown = shallowRef<Job[]>([])
  const announced = new Set<number>()

  function announce(job: Job): void {
    // The first note only sums up what was done.
    const isNews = failureOf(job) !== undefined || job.notes.length > 1
    if (!isNews || announced.has(job.id)) return
    announced.add(job.id)
    shown.value = [...shown.value, job]
  }

  function dismiss({ id }: Job): void {
    shown.value = shown.value.filter((job) => job.id !== id)
  }

  return { shown, announce, dismiss }
})
