<script setup lang="ts">
import { NAlert, NButton, NCheckbox, NDropdown, NDynamicInput, NInput, NModal, NSelect } from 'naive-ui'
import { computed, reactive, ref, shallowRef, watch } from 'vue'
import { toFailure, type Failure } from '@contract/errors'
import { downloadRequest, type DownloadRequest } from '@contract/imports'
import type { Job } from '@contract/jobs'
import { counted, freeName } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { call } from '../shared/bridge'
import { useCall, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import { importTarget } from './import-dialog'
import { blankDraft, requestOf } from './import-draft'
import { questionsFor, type Asked } from './import-questions'
import ImportDestinations from './ImportDestinations.vue'
import ImportPreview from './ImportPreview.vue'

const workspace = useWorkspace()
const draft = ref(blankDraft())
const showAll = ref(false)
/** The options that an import or its preview has stopped for. */
const needed = reactive(new Set<string>())
const failure = shallowRef<Failure>()
const running = shallowRef<Job>()
const notes = shallowRef<string[]>()
const exchanges = shallowRef<string[]>([])
void call('datasets.exchanges').then((names) => (exchanges.value = names))

const DOWNLOADS = downloadRequest.shape.benchmark.options.map((key) => ({
  key,
  label: `${key.toUpperCase()}, from github.com`
}))
const questions = computed(() => questionsFor(exchanges.value))
const isAsked = (key: Asked) =>
  showAll.value || questions.value[key].always || key in draft.value.answers || needed.has(key)
const request = computed(() => requestOf(draft.value))
const isKnown = computed(() => workspace.datasets.some(({ name }) => name === request.value.dataset))
const preview = useCall(
  'datasets.preview',
  () =>
    importTarget.value &&
    !notes.value &&
    request.value.paths.length > 0 && { ...request.value, dataset: isKnown.value ? request.value.dataset : '' }
)
const obstacle = computed(() => failure.value ?? preview.current?.obstacle)
const canImport = computed(() => request.value.paths.length > 0 && request.value.dataset !== '' && !preview.outdated)

watch(obstacle, (stop) => stop?.option && needed.add(stop.option))
watch(request, () => (failure.value = undefined))

function add(more: string[]): void {
  draft.value.paths = [...new Set([...draft.value.paths, ...more])]
  const stem = draft.value.paths
    .at(0)
    ?.split(/[\\/]/)
    .at(-1)
    ?.replace(/\.\w+$/, '')
  if (stem) draft.value.dataset ||= freeName(stem, workspace.datasets)
}

/** What was said of some files must not reach the next ones. */
function startOver(dataset: string): void {
  draft.value = blankDraft(dataset)
  notes.value = undefined
  needed.clear()
}

watch(importTarget, (target, before) => {
  if (!target || following.busy) return
  if (!before || notes.value) startOver(target.dataset)
  add(target.paths)
})

const following = useExclusive(async (submit: () => Promise<Job>) => {
  failure.value = undefined
  try {
    const job = (running.value = await submit())
    if (!(await workspace.succeeds(job))) return
    notes.value = workspace.jobs.find(({ id }) => id === job.id)?.notes
    workspace.datasetName = job.subject
    workspace.screen = 'Data'
  } catch (error) {
    failure.value = toFailure(error)
  } finally {
    running.value = undefined
  }
})

const start = () => canImport.value && following.run(() => call('datasets.import', request.value))
const download = (benchmark: DownloadRequest['benchmark']) =>
  following.run(() => call('datasets.download', { benchmark, dataset: freeName(benchmark, workspace.datasets) }))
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
    :closable="!following.busy"
    :close-on-esc="!following.busy"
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
      <div class="row" :inert="following.busy">
        <NButton @click="choose('files')">Choose files…</NButton>
        <NButton @click="choose('folder')">Choose a folder…</NButton>
        <span v-if="draft.paths.length" class="grow clipped" :title="draft.paths.join('\n')">
          {{ draft.paths.length === 1 ? draft.paths[0] : `${counted(draft.paths.length, 'item')} chosen` }}
          <span v-if="preview.value" class="faint">({{ counted(preview.value.files, 'file') }})</span>
        </span>
        <span v-else class="grow" />
        <NButton v-if="draft.paths.length" quaternary @click="startOver(isKnown ? request.dataset : '')">Clear</NButton>
        <NDropdown v-else trigger="click" :options="DOWNLOADS" @select="download">
          <NButton :disabled="following.busy">Download a benchmark</NButton>
        </NDropdown>
      </div>
      <p v-if="!draft.paths.length" class="faint drop">
        Or drop files, folders or a zip here: CSV, Excel, Parquet or JSON, as your vendor wrote them.<br />
        Prices need a date and a close. News needs a time and a headline.
      </p>
      <div v-else class="column scroll" style="min-height: 80px" :inert="following.busy">
        <AnswerView v-slot="{ value }" :answer="preview">
          <ImportPreview
            v-for="table in value.tables"
            :key="table.file"
            v-model:columns="draft.columns"
            v-model:tickers="draft.tickers"
            :table="table"
          />
          <ImportDestinations v-if="value.destinations" :destinations="value.destinations" />
          <p v-else-if="!value.obstacle" class="faint">
            These files are too large to try in advance. The import can be undone on the History tab.
          </p>
          <p v-for="note in value.notes" :key="note" class="faint">{{ note }}</p>
        </AnswerView>
      </div>
      <div class="fields questions" :inert="following.busy">
        <label
          >{{ isKnown ? 'Add to data set' : 'New data set' }} <NInput v-model:value="draft.dataset" placeholder="Name"
        /></label>
        <template v-for="(question, key) in questions" :key="key">
          <template v-if="isAsked(key)">
            <span>{{ question.label }}</span>
            <NSelect
              v-model:value="draft.answers[key]"
              :aria-label="question.label"
              :options="question.choices"
              :status="obstacle?.option === key ? 'warning' : undefined"
              :consistent-menu-width="false"
              placeholder="Not set"
              filterable
              clearable
            />
          </template>
        </template>
      </div>
      <NDynamicInput
        v-if="draft.answers.assign === 'company'"
        v-model:value="draft.companies"
        preset="pair"
        :disabled="following.busy"
        key-placeholder="Company name"
        value-placeholder="Ticker"
      >
        <template #create-button-default>Name a company that the data set does not know</template>
      </NDynamicInput>
      <NAlert
        v-if="obstacle"
        :type="obstacle.option ? 'warning' : 'error'"
        role="alert"
        :title="failure && 'Nothing was imported'"
        >{{ obstacle.message }}</NAlert
      >
      <div class="row">
        <NCheckbox v-model:checked="showAll">Show every option</NCheckbox>
        <span class="grow faint" style="text-align: right">{{
          workspace.jobs.find(({ id }) => id === running?.id)?.progress?.stage
        }}</span>
        <NButton v-if="running" @click="call('jobs.cancel', { id: running.id })">Cancel</NButton>
        <NButton type="primary" attr-type="submit" :loading="following.busy" :disabled="!canImport || following.busy"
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
