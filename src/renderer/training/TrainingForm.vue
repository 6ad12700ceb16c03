<script setup lang="ts">
import { NAlert, NButton, NInput, NSelect } from 'naive-ui'
import { computed, reactive, ref } from 'vue'
import type { Dataset } from '@contract/datasets'
import { toFailure } from '@contract/errors'
import type { Preset } from '@contract/settings'
import { freeName } from '@contract/wording'
import { call } from '../shared/bridge'
import DateField from '../shared/DateField.vue'
import NumberField from '../shared/NumberField.vue'
import { nameChoices } from '../shared/options'
import { anyRefused } from '../shared/typed-values'
import { useCall, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const { dataset } = defineProps<{ dataset: Dataset }>()
const workspace = useWorkspace()
const priors = useCall('priors.list', () => ({ dataset: dataset.name }))
const scorers = useCall(
  'scoring.scorers',
  () => ({ dataset: dataset.name }),
  () => dataset.scoredNews
)
const newsChoices = computed(() => [
  ...(scorers.value ?? []).map(({ id, label }) => ({ label, value: id })),
  { label: 'None: prices only', value: 'none' }
])
const form = reactive({
  name: '',
  preset: 'default' as Preset,
  scorer: null as number | 'none' | null,
  prior: null as string | null,
  seed: 1 as number | null,
  epochs: null as number | null,
  walk: null as string | null,
  validFrom: null as string | null,
  testFrom: null as string | null
})
const error = ref<string>()
const suggestedName = computed(() => freeName('run', workspace.allRuns))
const usualDates = computed(() => (dataset.benchmark ? "The paper's" : form.walk ? 'Split 40/10/50' : 'Split 80/10/10'))
const WALKS = (['growing', 'rolling'] as const).flatMap((window) =>
  Object.entries({ Monthly: 21, Quarterly: 63, Yearly: 252 }).map(([name, every]) => ({
    label: `${name}, ${window} window`,
    value: `${every} ${window}`,
    walk: { every, window }
  }))
)
const PRESETS = [
  { label: 'Default', value: 'default' },
  { label: "The paper's", value: 'paper' }
]

async function train(): Promise<void> {
  const { name, preset, scorer, prior, seed, epochs, walk, validFrom, testFrom } = form
  error.value = undefined
  try {
    const job = await call('runs.start', {
      dataset: dataset.name,
      run: name.trim() || suggestedName.value,
      preset,
      engine: workspace.engine,
      scorer: scorer ?? undefined,
      stocks: workspace.subset.length ? workspace.subset : undefined,
      prior: prior ?? undefined,
      seed: seed ?? undefined,
      validFrom: validFrom ?? undefined,
      testFrom: testFrom ?? undefined,
      walk: WALKS.find(({ value }) => value === walk)?.walk,
      settings: epochs === null ? {} : { epochs }
    })
    workspace.runName = job.subject
    form.name = ''
    await workspace.refresh()
  } catch (failure) {
    error.value = toFailure(failure).message
  }
}
const start = useExclusive(train)
</script>

<template>
  <form class="panel column scroll" @submit.prevent="start.run">
    <h2>New run</h2>
    <div class="fields">
      <label>Name <NInput v-model:value="form.name" :placeholder="suggestedName" /></label>
      <span>Preset</span>
      <NSelect v-model:value="form.preset" aria-label="Preset" :options="PRESETS" :consistent-menu-width="false" />
      <template v-if="scorers.value?.length">
        <span>News</span>
        <NSelect
          v-model:value="form.scorer"
          aria-label="News"
          :options="newsChoices"
          :placeholder="scorers.value[0].label"
          :consistent-menu-width="false"
        />
      </template>
      <span title="G^p">Prior</span>
      <NSelect
        v-model:value="form.prior"
        aria-label="Prior"
        :options="nameChoices(priors.value ?? [])"
        placeholder="None"
        clearable
      />
      <label>Seed <NumberField v-model="form.seed" label="Seed" :min="0" :max="2 ** 31 - 1" whole /></label>
      <label
        >Most epochs
        <NumberField v-model="form.epochs" label="Most epochs" :min="1" whole optional placeholder="The preset's"
      /></label>
      <label
        >Validate from <DateField v-model="form.validFrom" label="Validate from" :placeholder="usualDates"
      /></label>
      <label>Test from <DateField v-model="form.testFrom" label="Test from" :placeholder="usualDates" /></label>
      <span title="Retrain through the test period, each time from the last model, and join the forecasts"
        >Walk forward</span
      >
      <NSelect
        v-model:value="form.walk"
        aria-label="Walk forward"
        :options="WALKS"
        :consistent-menu-width="false"
        placeholder="No"
        clearable
      />
    </div>
    <p v-if="workspace.subset.length" class="faint">
      It uses the {{ workspace.subset.length }} stocks ticked on the Data screen.
    </p>
    <p v-if="form.preset === 'paper'" class="faint">This takes minutes, and its loss learns no graph.</p>
    <p v-if="dataset.news && !dataset.scoredNews" class="faint">
      Score the headlines on the News screen, or only prices are used.
    </p>
    <NAlert v-if="error" type="error" role="alert" :show-icon="false">{{ error }}</NAlert>
    <NButton
      type="primary"
      attr-type="submit"
      :disabled="anyRefused(form.seed, form.epochs, form.validFrom, form.testFrom)"
      >Start training</NButton
    >
  </form>
</template>
