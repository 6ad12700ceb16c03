<script setup lang="ts">
import { NAlert, NButton, NCheckbox, NDropdown, NDynamicInput, NInput, NModal, NSelect } from 'naive-ui'
import { computed, ref, shallowRef, watch } from 'vue'
import { toFailure, type Failure } from '@contract/errors'
import { downloadRequest, type ColumnChoices, type DownloadRequest } from '@contract/imports'
import type { Job } from '@contract/jobs'
import { counted, freeName } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { call } from '../shared/bridge'
import { useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import { importTarget } from './import-dialog'
import { questionsFor, type Asked } from './import-questions'
import ImportPreview from './ImportPreview.vue'

const workspace = useWorkspace()
const [paths, name, showAll] = [shallowRef<string[]>([]), ref(''), ref(false)]
const answers = ref<Partial<Record<Asked, string | null>>>({})
const [columns, map] = [shallowRef<ColumnChoices>({}), shallowRef<Record<string, string>>({})]
const companies = ref<{ key: string; value: string }[]>([])
const [failure, running, notes] = [shallowRef<Failure>(), shallowRef<Job>(), shallowRef<string[]>()]
const exchanges = shallowRef<string[]>([])
void call('datasets.exchanges').then((names) => (exchanges.value = names))

const DOWNLOADS = downloadRequest.shape.benchmark.options.map((key) => ({
  key,
  label: `${key.toUpperCase()}, from github.com`
}))
const questions = computed(() => questionsFor(exchanges.value))
const isAsked = (key: Asked) =>
  showAll.value || questions.value[key].always || key in answers.value || failure.value?.option === key
const isKnown = computed(() => workspace.datasets.some((dataset) => dataset.name === name.value.trim()))
const options = computed(() => Object.fromEntries(Object.entries(answers.value).filter(([, answer]) => answer)))
const preview = useCall(
  'datasets.preview',
  () =>
    paths.value.length > 0 && {
      ...options.value,
      dataset: isKnown.value ? name.value.trim() : '',
      paths: paths.value,
      columns: columns.value
    }
)

function add(more: string[]): void {
  paths.value = [...new Set([...paths.value, ...more])]
  const stem = paths.value
    .at(0)
    ?.split(/[\\/]/)
    .at(-1)
    ?.replace(/\.\w+$/, '')
  if (stem) name.value ||= freeName(stem, workspace.datasets)
}

watch(importTarget, (target, before) => {
  if (!target || running.value) return
  if (!before || notes.value) {
    ;[paths.value, name.value, answers.value, columns.value, map.value, companies.value] = [
      [],
      target.dataset,
      {},
      {},
      {},
      []
    ]
    ;[failure.value, notes.value] = [undefined, undefined]
  }
  add(target.paths)
})

async function follow(start: () => Promise<Job>): Promise<void> {
  failure.value = undefined
  try {
    const job = (running.value = await start())
    if (!(await workspace.succeeds(job))) return
    notes.value = workspace.jobs.find(({ id }) => id === job.id)?.notes
    ;[workspace.datasetName, workspace.screen] = [job.subject, 'Data']
  } catch (error) {
    failure.value = toFailure(error)
  } finally {
    running.value = undefined
  }
}

function start(): Promise<void> {
  const named = companies.value.filter(({ key, value }) => key && value).map(({ key, value }) => [key, value] as const)
  const request = {
    dataset: name.value,
    paths: paths.value,
    columns: columns.value,
    map: { ...map.value, ...Object.fromEntries(named) }
  }
  return follow(() => call('datasets.import', { ...options.value, ...request }))
}

const download = (benchmark: DownloadRequest['benchmark']) =>
  follow(() => call('datasets.download', { benchmark, dataset: freeName(benchmark, workspace.datasets) }))
const choose = async (kind: 'files' | 'folder') => add(await call('files.choose', kind))
</script>

<template>
  <NModal
    :show="importTarget !== null"
    preset="card"
    size="small"
    title="Import prices and news"
    style="width: 960px"
    :mask-closable="false"
    :closable="!running"
    :close-on-esc="!running"
    @update:show="importTarget = null"
  >
    <div v-if="notes" class="column body">
      <NAlert type="success">{{ notes[0] }}</NAlert>
      <div class="column scroll">
        <p v-for="note in notes.slice(1)" :key="note" class="faint">{{ note }}</p>
      </div>
      <NButton type="primary" @click="importTarget = null">Done</NButton>
    </div>
    <form v-else class="column body" @submit.prevent="start">
      <div class="row">
        <NButton @click="choose('files')">Choose files…</NButton>
        <NButton @click="choose('folder')">Choose a folder…</NButton>
        <span v-if="paths.length" class="grow clipped" :title="paths.join('\n')">
          {{ paths.length === 1 ? paths[0] : `${counted(paths.length, 'item')} chosen` }}
          <span v-if="preview.value" class="faint">({{ counted(preview.value.files, 'file') }})</span>
        </span>
        <span v-else class="grow" />
        <NButton v-if="paths.length" quaternary @click="paths = []">Clear</NButton>
        <NDropdown v-else trigger="click" :options="DOWNLOADS" @select="download">
          <NButton :disabled="Boolean(running)">Download a benchmark</NButton>
        </NDropdown>
      </div>
      <p v-if="!paths.length" class="faint drop">
        Or drop files, folders or a zip here: CSV, Excel, Parquet or JSON, as your vendor wrote them.<br />
        Prices need a date and a close. News needs a time and a headline.
      </p>
      <div v-else class="column scroll" style="min-height: 80px">
        <AnswerView v-slot="{ value }" :answer="preview">
          <ImportPreview
            v-for="table in value.tables"
            :key="table.file"
            v-model:columns="columns"
            v-model:map="map"
            :table="table"
          />
        </AnswerView>
      </div>
      <div class="fields questions">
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
              :consistent-menu-width="false"
              placeholder="Not set"
              filterable
              clearable
            />
          </template>
        </template>
      </div>
      <NDynamicInput
        v-if="answers.assign === 'company'"
        v-model:value="companies"
        preset="pair"
        key-placeholder="Company name"
        value-placeholder="Ticker"
      >
        <template #create-button-default>Name a company that the data set does not know</template>
      </NDynamicInput>
      <NAlert v-if="failure" :type="failure.option ? 'warning' : 'error'" role="alert" title="Nothing was imported">{{
        failure.message
      }}</NAlert>
      <div class="row">
        <NCheckbox v-model:checked="showAll">Show every option</NCheckbox>
        <span class="grow faint" style="text-align: right">{{
          workspace.jobs.find(({ id }) => id === running?.id)?.progress?.stage
        }}</span>
        <NButton v-if="running" @click="call('jobs.cancel', { id: running.id })">Cancel</NButton>
        <NButton type="primary" attr-type="submit" :loading="Boolean(running)" :disabled="!paths.length || !name.trim()"
          >Import</NButton
        >
      </div>
    </form>
  </NModal>
</template>

<style scoped>
.body {
  max-height: calc(100vh - 100px);
}
.questions {
  grid-template-columns: repeat(3, auto minmax(0, 1fr));
}
.drop {
  padding: 40px;
  border: 1px dashed var(--faint);
  border-radius: 6px;
  text-align: center;
}
</style>
