import { useLocalStorage } from '@vueuse/core'
import { uniqBy } from 'es-toolkit'
import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import { UserError, type Failure } from '@contract/errors'
import type { Job } from '@contract/jobs'

/** A job whose process was killed has had no chance to say why. */
const DIED: Failure = { code: 'worker-died', message: 'The program that ran it has stopped. What was saved is kept.' }

export const failureOf = ({ status, failure }: Job): Failure | undefined =>
  failure ?? (status === 'interrupted' ? DIED : undefined)

const hasDied = (job: Job): boolean => failureOf(job) === DIED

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
  /** By the time that they were made, since a restored workspace gives out its ids again. */
  const dismissedDeaths = useLocalStorage<string[]>('dismissed deaths', [])

  function announce(job: Job): void {
    // The first note only sums up what was done.
    const isNews = failureOf(job) !== undefined || job.notes.length > 1
    if (!isNews || announced.has(job.id)) return
    announced.add(job.id)
    shown.value = [...shown.value, job]
  }

  /** Tells of jobs that died, even while no window was open, until they are started again. The newest come first. */
  function followDeaths(jobs: Job[]): void {
    const latest = uniqBy(jobs, ({ kind, subject }) => `${kind} ${subject}`).filter(hasDied)
    shown.value = shown.value.filter((job) => !hasDied(job) || latest.some(({ id }) => id === job.id))
    for (const job of latest.reverse()) if (!dismissedDeaths.value.includes(job.createdAt)) announce(job)
  }

  function dismiss(job: Job): void {
    shown.value = shown.value.filter(({ id }) => id !== job.id)
    if (hasDied(job)) dismissedDeaths.value.push(job.createdAt)
  }

  return { shown, announce, followDeaths, dismiss }
})
