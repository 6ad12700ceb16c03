<script setup lang="ts">
import { NButton, NProgress } from 'naive-ui'
import { computed } from 'vue'
import { duration } from '@contract/wording'
import { call } from '../shared/bridge'
import { useActions } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const workspace = useWorkspace()
const { attempt } = useActions()
const job = computed(
  () => workspace.activeJobs.findLast(({ status }) => status === 'running') ?? workspace.activeJobs.at(0)
)
const status = computed(() => {
  const { subject, progress } = job.value ?? {}
  const left = progress?.secondsLeft === undefined ? '' : ` · up to ${duration(progress.secondsLeft)} left`
  const waiting = workspace.activeJobs.length > 1 ? ` · ${workspace.activeJobs.length - 1} more` : ''
  return `${subject}: ${progress?.stage ?? 'Working'}${left}${waiting}`
})
</script>

<template>
  <div class="row bar" role="status">
    <template v-if="job">
      <span class="clipped" :title="status">{{ status }}</span>
      <NProgress
        class="meter"
        :percentage="100 * (job.progress?.fraction ?? 0)"
        :show-indicator="false"
        color="var(--accent)"
      />
      <NButton size="small" @click="attempt(() => call('jobs.cancel', { id: job!.id }))">{{
        ['score', 'download', 'experiment'].includes(job.kind) ? 'Pause' : 'Cancel'
      }}</NButton>
    </template>
  </div>
</template>

<style scoped>
.bar {
  justify-content: flex-end;
}
.meter {
  width: 80px;
  flex: none;
}
</style>
