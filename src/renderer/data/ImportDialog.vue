<script setup lang="ts">
import { NAlert, NButton, NCheckbox, NInput, NModal, NSelect } from 'naive-ui'
import { computed, ref, shallowRef, watch } from 'vue'
import { benchmark, type ImportOptions } from '@contract/datasets'
import { toFailure, type Failure } from '@contract/errors'
import type { Job } from '@contract/jobs'
import { counted, freeName } from '@contract/wording'
import { call } from '../shared/bridge'
import { choicesOf, type Choice } from '../shared/options'
import { useWorkspace } from '../shared/workspace'
import { importTarget } from './import-dialog'

type Question = { label: string; choices: Choice<string>[]; always?: boolean }

const workspace = useWorkspace()
const [paths, name, showAll] = [shallowRef<string[]>([]), ref(''), ref(false)]
const answers = ref<Partial<Record<keyof ImportOptions, string | null>>>({})
const [failure, running, notes, exchanges] = [
  shallowRef<Failure>(),
  shallowRef<Job>(),
  shallowRef<string[]>(),
  shallowRef<string[]>([])
]

const labelled = (labels: Record<string, string>) => Object.entries(labels).map(([value, label]) => ({ value, label }))
const questions = computed<Record<keyof ImportOptions, Question>>(() => ({
  benchmark: { label: "Paper's benchmark", choices: choicesOf(benchmark.options), always: true },
  exchange: { label: 'Exchange', choices: choicesOf(exchanges.value), always: true },
  timezone: { label: 'Time zone of news', choices: choicesOf(['UTC', ...Intl.supportedValuesOf('timeZone')]) },
  encoding: {
    label: 'Text encoding',
    choices: choicesOf(['utf-8', 'utf-16', 'windows-1252', 'windows-1250', 'gbk', 'big5', 'shift_jis', 'euc-kr'])
  },
  dateOrder: { label: 'Date order', choices: labelled({ dmy: 'Day first', mdy: 'Month first' }) },
  decimal: { label: 'Decimal mark', choices: labelled({ point: 'Point: 1,234.5', comma: 'Comma: 1.234,5' }) },
  duplicates: { label: 'Two rows for one day', choices: labelled({ first: 'Keep the first', last: 'Keep the last' }) },
  highBelowLow: { label: 'High below low', choices: labelled({ swap: 'Swap them', skip: 'Skip the row' }) }
}))
const isAsked = (key: keyof ImportOptions) =>
  showAll.value || questions.value[key].always || key in answers.value || failure.value?.option === key
const isKnown = computed(() => workspace.datasets.some((dataset) => dataset.name === name.value.trim()))

watch(importTarget, async (target) => {
  if (target === null) return
  ;[paths.value, name.value, answers.value, failure.value, notes.value] = [[], target, {}, undefined, undefined]
  exchanges.value = await call('datasets.exchanges')
})

async function choose(kind: 'files' | 'folder'): Promise<void> {
  paths.value = [...new Set([...paths.value, ...(await call('files.choose', kind))])]
  const stem = paths.value
    .at(0)
    ?.split(/[\\/]/)
    .at(-1)
    ?.replace(/\.\w+$/, '')
  if (stem) name.value ||= freeName(stem, workspace.datasets)
}

async function start(): Promise<void> {
  failure.value = undefined
  try {
    const options = Object.fromEntries(Object.entries(answers.value).filter(([, answer]) => answer))
    const job = (running.value = await call('datasets.import', { ...options, dataset: name.value, paths: paths.value }))
    if (!(await workspace.succeeds(job))) return
    notes.value = workspace.jobs.find(({ id }) => id === job.id)?.notes
    ;[workspace.datasetName, workspace.screen] = [job.subject, 'Data']
  } catch (error) {
    failure.value = toFailure(error)
  } finally {
    running.value = undefined
  }
}
</script>

<template>
  <NModal
    :show="importTarget !== null"
    preset="card"
    title="Import prices and news"
    style="width: 620px"
    :mask-closable="false"
    :closable="!running"
    :close-on-esc="!running"
    @update:show="importTarget = null"
  >
    <div v-if="notes" class="column">
      <NAlert type="success">{{ notes[0] }}</NAlert>
      <p v-for="note in notes.slice(1)" :key="note" class="faint">{{ note }}</p>
      <NButton type="primary" @click="importTarget = null">Done</NButton>
    </div>
    <form v-else class="column" @submit.prevent="start">
      <p class="faint">
        CSV files or folders. Prices need a date and a close, and a ticker column unless each file is named for its
        stock. News needs a time, a ticker and a headline.
      </p>
      <div class="row">
        <NButton @click="choose('files')">Choose files…</NButton>
        <NButton @click="choose('folder')">Choose a folder…</NButton>
        <span class="grow clipped" :title="paths.join('\n')">{{
          paths.length === 1 ? paths[0] : `${counted(paths.length, 'item')} chosen`
        }}</span>
        <NButton v-if="paths.length" quaternary @click="paths = []">Clear</NButton>
      </div>
      <div class="fields">
        <label
          >{{ isKnown ? 'Add to data set' : 'New data set' }} <NInput v-model:value="name" placeholder="Name"
        /></label>
        <template v-for="(question, key) in questions" :key="key">
          <template v-if="isAsked(key)">
            <span>{{ question.label }}</span>
            <NSelect
              v-model:value="answers[key]"
              :aria-label="question.label"
              :options="question.choices"
              :status="failure?.option === key ? 'warning' : undefined"
              placeholder="Not set"
              filterable
              clearable
            />
          </template>
        </template>
      </div>
      <NCheckbox v-model:checked="showAll">Show every option</NCheckbox>
      <NAlert v-if="failure" :type="failure.option ? 'warning' : 'error'" role="alert" title="Nothing was imported">{{
        failure.message
      }}</NAlert>
      <div class="row">
        <span class="grow faint">{{ workspace.jobs.find(({ id }) => id === running?.id)?.progress?.stage }}</span>
        <NButton v-if="running" @click="call('jobs.cancel', { id: running.id })">Cancel</NButton>
        <NButton type="primary" attr-type="submit" :loading="Boolean(running)" :disabled="!paths.length || !name.trim()"
          >Import</NButton
        >
      </div>
    </form>
  </NModal>
</template>
