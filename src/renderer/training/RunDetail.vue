<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui'
import { computed } from 'vue'
import { accuracyChart, lossChart } from '@charts/training'
import type { Run } from '@contract/runs'
import { describeInputs, describeSplit } from '@contract/summaries'
import { useSaveReport } from '../portfolio/rules'
import AnswerView from '../shared/AnswerView.vue'
import { call } from '../shared/bridge'
import ChartView from '../shared/ChartView.vue'
import { useJobNotices } from '../shared/job-notices'
import ScoreFigures from '../shared/ScoreFigures.vue'
import { useActions, useCall, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import RunLabel from './RunLabel.vue'

const { run } = defineProps<{ run: Run }>()
const workspace = useWorkspace()
const { attempt, confirm } = useActions()
const saveReport = useSaveReport()
const notices = useJobNotices()
const job = computed(() => workspace.jobs.find(({ kind, subject }) => kind === 'train' && subject === run.name))
/** Said here only once its notice has been dismissed. */
const interruption = computed(() =>
  notices.shown.some(({ id }) => id === job.value?.id) ? undefined : job.value?.failure?.message
)

const epochs = useCall(
  'runs.epochs',
  () => ({ run: run.name }),
  () => [run.status, job.value?.progress?.stage]
)
const validation = useCall('runs.validate', () => run.status === 'trained' && { run: run.name })
const charts = computed(() => ({ loss: lossChart(epochs.value ?? []), accuracy: accuracyChart(epochs.value ?? []) }))

const resume = useExclusive(() => attempt(() => call('runs.resume', { run: run.name }).then(workspace.refresh)))

const remove = () =>
  confirm(
    'Delete',
    `Delete “${run.name}”?`,
    'Its weights and results are removed. The data set and the priors stay.',
    () => call('runs.delete', { run: run.name }).then(workspace.refresh)
  )
</script>

<template>
  <section class="panel column grow">
    <div class="row">
      <h2 class="grow clipped">{{ run.name }}</h2>
      <NButton v-if="run.status === 'interrupted'" type="primary" @click="resume.run">Resume</NButton>
      <NButton v-if="run.status === 'trained'" @click="saveReport(run)">Save report</NButton>
      <RunLabel :run="run" />
      <NButton v-if="run.status !== 'training'" @click="remove">Delete</NButton>
    </div>
    <p class="faint">{{ describeInputs(run) }}<br />{{ describeSplit(run) }}</p>
    <p v-if="run.note" class="clipped" :title="run.note">{{ run.note }}</p>
    <NAlert v-if="run.status === 'interrupted'" type="warning"
      >{{ interruption ?? 'Training stopped before it was done.' }} Resume continues from its last checkpoint.</NAlert
    >
    <NAlert v-if="run.warnings.length" type="warning" :show-icon="false">{{ run.warnings.join(' ') }}</NAlert>
    <div class="split">
      <ChartView :option="charts.loss" title="Loss by epoch" />
      <ChartView :option="charts.accuracy" title="Accuracy by epoch" />
    </div>
    <AnswerView v-slot="{ value }" :answer="validation">
      <ScoreFigures title="Validation days" :scores="value" brief />
      <div class="row">
        <p class="faint grow">
          The validation days chose the epoch, so they flatter. Look at the test days once you have stopped making
          changes.
        </p>
        <NButton @click="workspace.screen = 'Evaluation'">Score the test days</NButton>
        <NButton type="primary" @click="workspace.screen = 'Graph'">See the graph</NButton>
      </div>
    </AnswerView>
  </section>
</template>
