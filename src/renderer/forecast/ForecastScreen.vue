<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Run } from '@contract/runs'
import { percent } from '@contract/wording'
import { useSaveReport } from '../portfolio/rules'
import AnswerView from '../shared/AnswerView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import DateField from '../shared/DateField.vue'
import ExportMenu from '../shared/ExportMenu.vue'
import TabBar from '../shared/TabBar.vue'
import { anyRefused } from '../shared/typed-values'
import { useActions, useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import JournalTab from './JournalTab.vue'
import WhatIfTab from './WhatIfTab.vue'
import WhyTab from './WhyTab.vue'

const TABS = ['Why', 'What if', 'Journal'] as const

const { run } = defineProps<{ run: Run }>()
const workspace = useWorkspace()
const { exportFile } = useActions()
const saveReport = useSaveReport()
const day = ref<string | null>(null)
const picked = ref<string>()
const tab = ref<(typeof TABS)[number]>('Why')
/** The list, its spread, its export, the reasons and What if all ask about this. */
const asked = computed(() => (anyRefused(day.value) ? undefined : { run: run.name, date: day.value ?? undefined }))
const request = computed(() => asked.value && { run: run.name, from: asked.value.date, to: asked.value.date })
const revision = computed(
  () =>
    `${workspace.dataset?.version} ${workspace.jobs.find(({ kind }) => kind === 'score')?.status} ${workspace.dataset?.scoredNews}`
)
const forecasts = useCall(
  'forecasts.list',
  () => request.value,
  () => revision.value
)
const stocks = useCall('datasets.stocks', () => ({ dataset: run.dataset }))
const skill = useCall('runs.skill', () => ({ run: run.name }))
// The list comes first, and is not kept waiting for the samples.
const spread = useCall('forecasts.spread', () => forecasts.current && !forecasts.loading && asked.value)

const rows = computed(() => {
  const { tickers = [], probability = [] } = forecasts.value ?? {}
  const facts = new Map(stocks.value?.map((stock) => [stock.ticker, stock]))
  return tickers
    .map((ticker, at) => ({
      ...facts.get(ticker),
      ticker,
      probability: probability[at],
      low: spread.current?.low[at],
      high: spread.current?.high[at]
    }))
    .filter((row) => !Number.isNaN(row.probability))
    .sort((a, b) => b.probability - a.probability)
    .map((row, index) => ({ ...row, rank: index + 1 }))
})
const ticker = computed(() => (rows.value.find((row) => row.ticker === picked.value) ?? rows.value.at(0))?.ticker)

const hint = 'Of single seeds on graphs drawn at random, 90% forecast between these two.'
type Row = (typeof rows.value)[number]
const COMPANY: Column<Row> = { title: 'Company', value: ({ company }) => company }
const columns = computed((): Column<Row>[] => [
  { title: 'Rank', value: ({ rank }) => rank, width: 58 },
  { title: 'Ticker', value: ({ ticker }) => ticker, width: 80 },
  ...(rows.value.some(({ company }) => company) ? [COMPANY] : []),
  figure('Rises', ({ probability }) => probability, percent, {
    hint: 'The chance of a higher close: f_i in eq. 10, calibrated on the validation days',
    width: 70
  }),
  figure('Low', ({ low }) => low, percent, { hint, width: 64 }),
  figure('High', ({ high }) => high, percent, { hint, width: 70 })
])
</script>

<template>
  <section class="panel column" style="flex: none; gap: 4px">
    <div class="row" style="align-items: baseline">
      <h2 class="grow">Forecast {{ forecasts.value && `for ${forecasts.value.dates[0]}` }}</h2>
      <DateField v-model="day" label="Day to forecast" placeholder="The next trading day" style="width: 180px" />
      <NButton :disabled="!forecasts.current" @click="request && exportFile({ kind: 'forecast', ...request })"
        >Export CSV</NButton
      >
      <ExportMenu
        :choices="{
          'The model as ONNX': { kind: 'onnx', run: run.name },
          'The report': () => saveReport(run)
        }"
        label="More"
      />
    </div>
    <p>
      <strong>{{ skill.value }}</strong>
      <span class="faint">{{ ['', ...(forecasts.value?.notes ?? []), ...run.warnings].join(' ') }}</span>
    </p>
  </section>
  <div class="split">
    <div v-show="tab !== 'Journal'" class="panel column" style="width: max(43%, 470px)">
      <p v-if="!asked" class="faint">Correct the date, or clear it for the next trading day.</p>
      <AnswerView :answer="forecasts">
        <DataTable
          label="Forecasts"
          :rows="rows"
          :columns="columns"
          :chosen="(row) => row.ticker === ticker"
          @pick="picked = $event.ticker"
        />
      </AnswerView>
    </div>
    <section class="panel column grow">
      <TabBar v-model="tab" :tabs="TABS" />
      <JournalTab v-if="tab === 'Journal'" :dataset="run.dataset" :revision="`${revision} ${forecasts.loading}`" />
      <template v-else-if="asked && ticker">
        <WhyTab v-if="tab === 'Why'" :request="{ ...asked, ticker }" :revision="revision" />
        <WhatIfTab v-else :key="ticker" :run="run" :ticker="ticker" :date="asked.date" :revision="revision" />
      </template>
    </section>
  </div>
</template>
