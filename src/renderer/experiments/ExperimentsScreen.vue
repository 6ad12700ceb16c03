<script setup lang="ts">
import { NButton, NDropdown, NSelect } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Dataset } from '@contract/datasets'
import { describeSources } from '@contract/experiment-wording'
import type { ExperimentRequest } from '@contract/experiments'
import type { Job } from '@contract/jobs'
import { counted } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { call } from '../shared/bridge'
import EmptyState from '../shared/EmptyState.vue'
import ExportMenu from '../shared/ExportMenu.vue'
import { useActions, useCall, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import ExperimentResults from './ExperimentResults.vue'

const OWN_FILE = 'a file'

const { dataset } = defineProps<{ dataset: Dataset }>()
const workspace = useWorkspace()
const { attempt, confirm } = useActions()
const picked = ref<string>()
const changes = ref(0)
const revision = () => [
  changes.value,
  workspace.jobs.filter(({ kind }) => kind === 'experiment').map(({ status, progress }) => [status, progress?.stage])
]
const listed = useCall('experiments.list', () => ({}), revision)
const current = computed(
  () => listed.value?.started.find(({ name }) => name === picked.value) ?? listed.value?.started.at(0)
)
const results = useCall(
  'experiments.results',
  () => current.value && { name: current.value.name },
  // A name passes to the latest start, which may have as many cells.
  () => [current.value, changes.value]
)
const isRunning = computed(() =>
  workspace.activeJobs.some(({ kind, subject }) => kind === 'experiment' && subject === current.value?.name)
)
const started = computed(() =>
  (listed.value?.started ?? []).map(({ name, sources }) => ({
    value: name,
    label: `${name} · ${describeSources(sources)}`
  }))
)
const others = computed(() => [
  ...(listed.value?.shipped ?? [])
    .filter(({ name }) => name !== 'baselines')
    .map(({ name, title }) => ({ key: name, label: title })),
  { key: OWN_FILE, label: 'From a file…' }
])

const launch = useExclusive((begin: () => Promise<Job>) =>
  attempt(async () => {
    picked.value = (await begin()).subject
    changes.value++
    await workspace.refresh()
  })
)
const subset = () => (workspace.subset.length ? { dataset: dataset.name, stocks: workspace.subset } : undefined)
const start = (request: ExperimentRequest) =>
  launch.run(() => call('experiments.start', { ...request, subset: subset() }))
const resume = (name: string) => launch.run(() => call('experiments.resume', { name }))
const compare = () => start({ file: 'baselines', dataset: dataset.name })

async function startOther(key: string): Promise<void> {
  const file = key === OWN_FILE ? (await call('files.choose', 'file')).at(0) : key
  if (file) await start({ file })
}

const remove = (name: string) =>
  confirm('Delete', `Delete “${name}”?`, 'Its results are removed, except those that another experiment shares.', () =>
    call('experiments.delete', { name }).then(() => changes.value++)
  )
</script>

<template>
  <div class="row">
    <template v-if="current">
      <NSelect
        aria-label="Experiment"
        :value="current.name"
        :options="started"
        :consistent-menu-width="false"
        style="width: 240px"
        @update:value="picked = $event"
      />
      <span class="faint" style="flex: none">{{ current.done }} of {{ current.cells }} cells</span>
      <NButton v-if="current.done < current.cells && !isRunning" @click="resume(current.name)">Resume</NButton>
      <ExportMenu
        :choices="{
          CSV: { kind: 'csv', experiment: current.name },
          Markdown: { kind: 'markdown', experiment: current.name },
          LaTeX: { kind: 'latex', experiment: current.name }
        }"
      />
      <NButton v-if="!isRunning" @click="remove(current.name)">Delete</NButton>
    </template>
    <span class="grow" />
    <NButton v-if="current" :loading="launch.busy" @click="compare">Compare with baselines</NButton>
    <NDropdown trigger="click" :options="others" @select="startOther"
      ><NButton :disabled="launch.busy">Run an experiment</NButton></NDropdown
    >
  </div>
  <p v-if="workspace.subset.length" class="faint">
    New experiments on “{{ dataset.name }}” use the {{ counted(workspace.subset.length, 'stock') }} ticked on the Data
    screen.
  </p>
  <AnswerView v-if="current" v-slot="{ value }" :answer="results"
    ><ExperimentResults :key="value.name" :results="value"
  /></AnswerView>
  <EmptyState
    v-else-if="listed.value"
    title="Does CausalStock beat something simpler?"
    :text="`Train it beside logistic regression, LSTM, ALSTM, Adv-ALSTM and DTML on “${dataset.name}”, on the same days and with several seeds.`"
  >
    <NButton type="primary" :loading="launch.busy" @click="compare">Compare with baselines</NButton>
  </EmptyState>
</template>
