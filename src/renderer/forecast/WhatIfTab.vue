<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import { SCORE_NAMES } from '@contract/datasets'
import type { WhatIf } from '@contract/forecasts'
import type { Run } from '@contract/runs'
import type { HeadlineRequest } from '@contract/scoring'
import { counted, fixed, percent, points } from '@contract/wording'
import { useScorerForm } from '../news/scorer-form'
import AnswerView from '../shared/AnswerView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import NumberField from '../shared/NumberField.vue'
import { anyRefused } from '../shared/typed-values'
import { useCall } from '../shared/use-call'

const {
  run,
  ticker,
  date = undefined,
  revision
} = defineProps<{ run: Run; ticker: string; date?: string; revision: string }>()
const scorer = useScorerForm()
const move = ref<number | null>(null)
const headline = ref('')
const submitted = shallowRef<HeadlineRequest>()
/** A headline counts only while its field still says it. */
const trial = computed(() => (submitted.value?.headline === headline.value ? submitted.value : undefined))
const scored = useCall('scoring.try', () => trial.value)
const request = computed(() => {
  const scores = scored.current?.scores
  if (anyRefused(move.value) || (trial.value ? !scores : move.value === null)) return undefined
  return { run: run.name, ticker, date, move: move.value === null ? undefined : move.value / 100, scores }
})
const changes = useCall(
  'forecasts.whatIf',
  () => request.value,
  () => revision
)

function score(): void {
  submitted.value = headline.value.trim()
    ? { scorer: scorer.reader ?? { kind: 'words' }, stock: ticker, headline: headline.value }
    : undefined
}

function describeDay(lag: number): string {
  if (lag === 1) return date ?? 'Next day'
  return date ? `${counted(lag - 1, 'day')} later` : `In ${lag} days`
}

const COLUMNS: Column<WhatIf[number]>[] = [
  { title: 'Follower', value: (row) => row.ticker },
  {
    title: 'When',
    value: ({ lag }) => lag,
    text: ({ lag }) => describeDay(lag),
    hint: 'The day on which its forecast changes most. The days before that are taken as unknown.'
  },
  figure('Before', ({ before }) => before, percent),
  figure('After', ({ after }) => after, percent),
  figure(
    'Points',
    ({ change }) => 100 * change,
    (change) => points(change / 100)
  )
]
</script>

<template>
  <label class="row" style="align-items: baseline">
    If {{ ticker }}'s last move {{ date && `before ${date}` }} had been
    <NumberField
      v-model="move"
      label="Last move"
      :min="-99"
      :max="1000"
      unit="%"
      optional
      placeholder="As it was"
      style="width: 150px"
    />
  </label>
  <form v-if="run.scorer" class="row" @submit.prevent="score">
    <NInput v-model:value="headline" class="grow" :placeholder="`If there had been this headline about ${ticker}`" />
    <NButton attr-type="submit" :loading="scored.loading">Try it</NButton>
  </form>
  <p v-if="headline.trim() && !trial" class="faint">This headline does not count until you choose Try it.</p>
  <AnswerView v-slot="{ value }" :answer="scored">
    <p class="faint">
      {{ value.label }}: {{ SCORE_NAMES.map((name, at) => `${name} ${fixed(value.scores[at], 1)}`).join(', ') }}.
      <template v-if="value.label !== run.scorer">The run learned from another scorer: {{ run.scorer }}.</template>
    </p>
  </AnswerView>
  <AnswerView v-slot="{ value }" :answer="changes">
    <DataTable label="Changed forecasts" :rows="value" :columns="COLUMNS" empty="No forecast changes" />
  </AnswerView>
  <p v-if="!changes.value" class="faint">See how the model would answer. Nothing is stored.</p>
</template>
