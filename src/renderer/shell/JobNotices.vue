<script setup lang="ts">
import { NAlert } from 'naive-ui'
import type { Job } from '@contract/jobs'
import { failureOf, useJobNotices } from '../shared/job-notices'

const notices = useJobNotices()

const WORK: Partial<Record<Job['kind'], string>> = {
  import: 'Importing',
  benchmark: 'Downloading',
  repair: 'Repairing',
  undo: 'Undoing the last change to',
  sample: 'Making',
  download: 'Downloading',
  score: 'Scoring',
  train: 'Training',
  weigh: 'Weighing the edges of',
  experiment: 'The experiment',
  backup: 'Backing up to',
  remove: 'Deleting'
}
const ENDINGS: Partial<Record<Job['status'], string>> = { failed: 'failed', interrupted: 'was interrupted' }
const titleOf = ({ kind, subject, status }: Job) =>
  `${WORK[kind] ?? 'The work on'} “${subject}” ${ENDINGS[status] ?? 'has finished'}.`
</script>

<template>
  <section v-if="notices.shown.length" class="column scroll notices" aria-label="Notices">
    <NAlert
      v-for="job in notices.shown"
      :key="job.id"
      :type="failureOf(job) ? 'error' : 'warning'"
      :show-icon="false"
      closable
      @after-leave="notices.dismiss(job)"
    >
      <strong>{{ titleOf(job) }}</strong> {{ failureOf(job)?.message ?? job.notes.join(' ') }}
    </NAlert>
  </section>
</template>

<style scoped>
.notices {
  flex: none;
  max-height: 25%;
  gap: 4px;
}
</style>
