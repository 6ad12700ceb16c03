<script setup lang="ts">
import { NButton, NInput, NInputNumber } from 'naive-ui'
import { ref, shallowRef } from 'vue'
import { SCORE_NAMES } from '@contract/datasets'
import type { WhatIf } from '@contract/forecasts'
import type { Run } from '@contract/runs'
import type { Trial } from '@contract/scoring'
import { fixed, percent, points } from '@contract/wording'
import { useScorerForm } from '../news/scorer-form'
import AnswerView from '../shared/AnswerView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useCall } from '../shared/use-call'

const { run, ticker } = defineProps<{ run: Run; ticker: string }>()
const [scorer, move, headline, trial] = [useScorerForm(), ref<number | null>(null), ref(''), shallowRef<Trial>()]
const scored = useCall('scoring.try', () => trial.value)
const changes = useCall('forecasts.whatIf', () => {
  const [share, scores] = [move.value === null ? undefined : move.value / 100, scored.value?.scores]
  return (share !== undefined || scores) && { run: run.name, ticker, move: share, scores }
})

function score(): void {
  trial.value = headline.value.trim()
    ? { scorer: scorer.reader ?? { kind: 'words' }, stock: ticker, headline: headline.value }
    : undefined
}

const COLUMNS: Column<WhatIf[number]>[] = [
  { title: 'Follower', value: (row) => row.ticker },
  {
    title: 'When',
    value: ({ lag }) => lag,
    text: ({ lag }) => (lag === 1 ? 'Next day' : `In ${lag} days`),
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
  <label class="row"
    >If {{ ticker }}'s last move had been
    <NInputNumber v-model:value="move" :min="-99" :max="1000" placeholder="As it was" clearable style="width: 150px" />
    %</label
  >
  <form v-if="run.scorer" class="row" @submit.prevent="score">
    <NInput v-model:value="headline" class="grow" :placeholder="`If there had been this headline about ${ticker}`" />
    <NButton attr-type="submit" :loading="scored.loading">Try it</NButton>
  </form>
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
