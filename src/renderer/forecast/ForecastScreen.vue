<script setup lang="ts">
import { NButton, NDatePicker } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Run } from '@contract/runs'
import { between, percent, period } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useActions, useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const { run } = defineProps<{ run: Run }>()
const [workspace, { exportFile }] = [useWorkspace(), useActions()]
const day = ref<string | null>(null)
const request = computed(() => ({ run: run.name, from: day.value ?? undefined, to: day.value ?? undefined }))
const forecasts = useCall(
  'runs.forecast',
  () => request.value,
  () => workspace.dataset?.version
)
const stocks = useCall('datasets.stocks', () => ({ dataset: run.dataset }))
const evaluation = useCall('runs.evaluate', () => ({ run: run.name }))

const rows = computed(() => {
  const { tickers = [], probability = [] } = forecasts.value ?? {}
  const facts = new Map(stocks.value?.map((stock) => [stock.ticker, stock]))
  return tickers
    .map((ticker, index) => ({ ...facts.get(ticker), ticker, probability: probability[index] }))
    .filter((row) => !Number.isNaN(row.probability))
    .sort((a, b) => b.probability - a.probability)
    .map((row, index) => ({ ...row, rank: index + 1 }))
})
const COLUMNS: Column<(typeof rows.value)[number]>[] = [
  { title: 'Rank', value: ({ rank }) => rank, width: 80 },
  { title: 'Ticker', value: ({ ticker }) => ticker, width: 120 },
  { title: 'Company', value: ({ company }) => company },
  { title: 'Sector', value: ({ sector }) => sector },
  figure('Chance of a rise', ({ probability }) => probability, percent, {
    hint: 'f_i in eq. 10, from close to close',
    width: 160
  })
]
</script>

<template>
  <section class="panel column grow">
    <div class="row">
      <h2 class="grow">Forecast {{ forecasts.value && `for ${forecasts.value.dates[0]}` }}</h2>
      <NDatePicker v-model:formatted-value="day" placeholder="The next trading day" clearable />
      <NButton :disabled="!forecasts.value" @click="exportFile({ kind: 'forecast', ...request })">Export CSV</NButton>
    </div>
    <p v-if="evaluation.value">
      <strong>{{ evaluation.value.verdict }}</strong>
      Accuracy was {{ percent(evaluation.value.test.accuracy) }} (95%:
      {{ between(evaluation.value.test.accuracyInterval, percent) }}) from {{ period(evaluation.value.test.range) }}.
    </p>
    <AnswerView v-slot="{ value }" :answer="forecasts">
      <p class="faint">{{ [...value.notes, ...run.warnings].join(' ') }}</p>
      <DataTable label="Forecasts" :rows="rows" :columns="COLUMNS" />
    </AnswerView>
  </section>
</template>
