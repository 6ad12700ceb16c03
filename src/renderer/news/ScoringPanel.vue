<script setup lang="ts">
import { upperFirst } from 'es-toolkit'
import { NAlert, NButton, NCheckbox, NInput, NSelect } from 'naive-ui'
import { computed, ref, shallowRef, watch } from 'vue'
import { toFailure } from '@contract/errors'
import type { ScorerSpec } from '@contract/scoring'
import { describeEstimate } from '@contract/summaries'
import { call } from '../shared/bridge'
import NumberField from '../shared/NumberField.vue'
import { useWorkspace } from '../shared/workspace'
import ModelPicker from './ModelPicker.vue'
import { useScorerForm } from './scorer-form'

const SOURCES = [
  { value: 'words', label: 'Word list (no language model)' },
  { value: 'local', label: 'A language model on this computer' },
  { value: 'endpoint', label: 'An OpenAI-compatible server' },
  { value: 'embedding', label: 'Embeddings in place of scores' }
]

const { dataset } = defineProps<{ dataset: string }>()
const workspace = useWorkspace()
const scorer = useScorerForm()
const { form } = scorer
const busy = ref(false)
const estimated = ref(false)
const outcome = shallowRef<{ type: 'info' | 'success' | 'warning' | 'error'; text: string }>()
const isPrompted = computed(() => form.source === 'local' || form.source === 'endpoint')
const running = computed(() =>
  workspace.activeJobs.find(({ kind, subject }) => kind === 'score' && subject === dataset)
)
watch(
  () => JSON.stringify(scorer.spec),
  () => ([estimated.value, outcome.value] = [false, undefined])
)

async function act(
  step: (request: { dataset: string; scorer: ScorerSpec }) => Promise<typeof outcome.value>
): Promise<void> {
  if (!scorer.spec || busy.value) return
  busy.value = true
  outcome.value = undefined
  try {
    await scorer.saveKey()
    outcome.value = await step({ dataset, scorer: scorer.spec })
  } catch (error) {
    outcome.value = { type: 'error', text: toFailure(error).message }
  }
  busy.value = false
}

const estimate = () =>
  act(async (request) => {
    const text = describeEstimate(await call('scoring.estimate', request))
    estimated.value = true
    return { type: 'info', text }
  })

const start = () =>
  act(async (request) => {
    const job = await call('scoring.start', request)
    if (!(await workspace.succeeds(job)))
      return { type: 'info', text: 'Paused. The scores so far are kept, and starting again goes on from there.' }
    const notes = workspace.jobs.find(({ id }) => id === job.id)?.notes ?? []
    return { type: notes.length > 1 ? 'warning' : 'success', text: notes.join(' ') }
  })
</script>

<template>
  <aside class="panel column scroll fixed">
    <h2>Score the headlines</h2>
    <NSelect v-model:value="form.source" aria-label="Scorer" :options="SOURCES" :consistent-menu-width="false" />
    <p v-if="form.source === 'words'" class="faint">
      It counts English words of good and bad news, so that everything runs with no model. It is instant and crude.
    </p>
    <ModelPicker v-if="form.source === 'local'" v-model="form.model" use="language" label="Model" />
    <ModelPicker v-if="form.source === 'embedding'" v-model="form.embedder" use="encoder" label="Encoder" />
    <template v-if="form.source === 'endpoint'">
      <NAlert type="warning" :show-icon="false"
        >Headlines and company names will leave this computer for this address, also for an estimate.</NAlert
      >
      <div class="fields">
        <label
          >Address
          <NInput
            v-model:value="form.url"
            placeholder="http://localhost:8080/v1"
            :status="scorer.urlProblem ? 'error' : undefined"
        /></label>
        <small v-if="scorer.urlProblem" style="grid-column: 2">{{ upperFirst(scorer.urlProblem) }}.</small>
        <label>Model <NInput v-model:value="form.remoteModel" placeholder="Its name there" /></label>
        <label>Key <NInput v-model:value="form.key" type="password" placeholder="Kept in the keychain" /></label>
        <label
          >Per minute
          <NumberField v-model="form.perMinute" label="Per minute" :min="1" whole optional placeholder="No limit"
        /></label>
      </div>
    </template>
    <template v-if="isPrompted">
      <NCheckbox
        v-model:checked="form.distil"
        title="The model scores a sample of the training days, and a small encoder learns to imitate it."
        >Distil it, for a large archive</NCheckbox
      >
      <ModelPicker v-if="form.distil" v-model="form.encoder" use="encoder" label="Encoder" />
      <NCheckbox v-model:checked="form.numbers" title="As in the paper. Slower, and small models do better with words."
        >Answer in numbers</NCheckbox
      >
      <NCheckbox v-model:checked="form.withTime" title="As in the paper. A repeated headline is then scored each time."
        >Show it the publish time</NCheckbox
      >
      <div class="fields">
        <label v-if="form.distil">Sample <NumberField v-model="form.sample" label="Sample" :min="50" whole /></label>
        <label
          >Items at once
          <NumberField
            v-model="form.parallel"
            label="Items at once"
            :min="1"
            :max="form.source === 'endpoint' ? 256 : 64"
            whole
            optional
            placeholder="Automatic"
        /></label>
      </div>
    </template>
    <NAlert v-if="outcome" :type="outcome.type" :show-icon="false" role="alert">{{ outcome.text }}</NAlert>
    <NButton
      v-if="estimated || running || form.source === 'words'"
      type="primary"
      :loading="busy || Boolean(running)"
      :disabled="!scorer.spec"
      @click="start"
      >Start scoring</NButton
    >
    <NButton v-else type="primary" :loading="busy" :disabled="!scorer.spec" @click="estimate"
      >Estimate time and memory</NButton
    >
  </aside>
</template>

<style scoped>
.fixed {
  width: 280px;
  flex: none;
}
.fixed > :deep(*) {
  flex: none;
}
</style>
