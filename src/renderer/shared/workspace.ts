import { until, useEventListener, useIntervalFn, useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, ref, shallowRef, watch } from 'vue'
import type { Screen } from '@contract/calls'
import type { Dataset } from '@contract/datasets'
import { isActive, type Job } from '@contract/jobs'
import type { EngineChoice, Run } from '@contract/runs'
import { call, subscribe } from './bridge'
import { failureOf, JobFailure, useJobNotices } from './job-notices'

const POLL_MS = 3000
/** The import dialog and the scoring panel say how their own jobs ended, for as long as they stay in view. */
const TOLD_IN_PLACE: Job['kind'][] = ['import', 'benchmark', 'score']

/** What every screen shares: the workspace's contents, and which data set and run are in view. */
export const useWorkspace = defineStore('workspace', () => {
  const loaded = ref(false)
  const screen = useLocalStorage<Screen>('screen', 'Data')
  const engine = useLocalStorage<EngineChoice>('engine', 'auto')
  const datasetName = useLocalStorage('dataset', '')
  const runName = useLocalStorage('run', '')
  const datasets = shallowRef<Dataset[]>([])
  const allRuns = shallowRef<Run[]>([])
  const jobs = shallowRef<Job[]>([])

  const dataset = computed(() => datasets.value.find(({ name }) => name === datasetName.value) ?? datasets.value.at(0))
  const runs = computed(() => allRuns.value.filter((each) => each.dataset === dataset.value?.name))
  const run = computed(() => runs.value.find(({ name }) => name === runName.value) ?? runs.value.at(0))
  const subsets = useLocalStorage<Partial<Record<number, string[]>>>('subsets', {})
  /** The tickers that new runs of the data set in view will use; all of them if it is empty. */
  const subset = computed({
    get: () => [...(subsets.value[dataset.value?.id ?? 0] ?? [])],
    set: (tickers) => (subsets.value[dataset.value?.id ?? 0] = tickers)
  })
  const activeJobs = computed(() => jobs.value.filter(isActive).reverse())

  async function refresh(): Promise<void> {
    // Jobs first: listing them is what notices an interrupted run.
    jobs.value = await call('jobs.list')
    ;[datasets.value, allRuns.value] = await Promise.all([call('datasets.list'), call('runs.list')])
    loaded.value = true
  }

  const notices = useJobNotices()
  /** By id: the jobs that were seen at work, and those whose end is told where they were started. */
  const unfinished = new Set<number>()
  const toldInPlace = new Set<number>()
  watch([screen, () => dataset.value?.id], () => {
    // An import's dialog stays open over every screen.
    for (const { id, kind } of jobs.value) if (kind === 'score') toldInPlace.delete(id)
  })
  watch(jobs, (all) => {
    for (const job of all) {
      if (isActive(job)) unfinished.add(job.id)
      else if (unfinished.delete(job.id) && !toldInPlace.has(job.id)) notices.announce(job)
    }
    notices.followDeaths(all)
  })

  /** Waits for a job. False if the user cancelled it; throws if it failed. */
  async function succeeds({ id, kind }: Job): Promise<boolean> {
    if (TOLD_IN_PLACE.includes(kind)) toldInPlace.add(id)
    await refresh()
    const job = computed(() => jobs.value.find((each) => each.id === id))
    const ended = (await until(job).toMatch((each) => each !== undefined && !isActive(each))) as Job
    await refresh()
    const failure = failureOf(ended)
    if (failure) throw new JobFailure(ended, failure)
    return ended.status === 'succeeded'
  }

  subscribe('jobs.changed', (job) => {
    jobs.value = [job, ...jobs.value.filter(({ id }) => id !== job.id)].sort((a, b) => b.id - a.id)
    if (!isActive(job)) void refresh()
  })
  // The command line may be at work on the same workspace, and sends no events.
  useEventListener('focus', refresh)
  useIntervalFn(() => {
    if (activeJobs.value.length) void refresh()
  }, POLL_MS)
  void refresh()

  return {
    loaded,
    screen,
    engine,
    datasetName,
    runName,
    datasets,
    allRuns,
    jobs,
    dataset,
    runs,
    run,
    subset,
    activeJobs,
    refresh,
    succeeds
  }
})
