<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Dataset, StockCoverage } from '@contract/datasets'
import { grouped, period } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import StatFigure from '../shared/StatFigure.vue'
import ExportMenu from '../shared/ExportMenu.vue'
import { useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import { importTarget } from './import-dialog'
import ImportButtons from './ImportButtons.vue'
import StockDetail from './StockDetail.vue'

const { dataset } = defineProps<{ dataset: Dataset }>()
const workspace = useWorkspace()
const stocks = useCall(
  'datasets.stocks',
  () => ({ dataset: dataset.name }),
  () => dataset.version
)
const [search, picked] = [ref(''), ref<string>()]

const rows = computed(() => {
  const words = search.value.trim().toLowerCase()
  return (stocks.value ?? []).filter(({ ticker, company, sector }) =>
    [ticker, company, sector].join(' ').toLowerCase().includes(words)
  )
})
const stock = computed(() => stocks.value?.find(({ ticker }) => ticker === picked.value) ?? rows.value.at(0))

const COLUMNS: Column<StockCoverage>[] = [
  { title: 'Ticker', value: ({ ticker }) => ticker, width: 84 },
  { title: 'Company', value: ({ company }) => company },
  { title: 'Sector', value: ({ sector }) => sector, width: 100 },
  figure('Days', ({ prices }) => prices, grouped, { width: 70 }),
  figure('News', ({ news }) => news, grouped, { width: 76 })
]
</script>

<template>
  <section class="panel row" aria-label="Summary">
    <StatFigure
      label="Stocks"
      :value="grouped(dataset.stocks)"
      :detail="`Version ${dataset.version}${dataset.benchmark ? `, benchmark ${dataset.benchmark}` : ''}`"
    />
    <StatFigure label="Trading days" :value="grouped(dataset.days)" :detail="period(dataset.range)" />
    <StatFigure
      label="Headlines"
      :value="grouped(dataset.news)"
      :detail="`${grouped(dataset.scoredNews)} scored`"
      hint="Only scored headlines reach the model."
    />
    <NButton type="primary" @click="workspace.screen = 'Training'">Train a model</NButton>
  </section>
  <div class="row">
    <NInput v-model:value="search" placeholder="Search stocks" clearable style="width: 220px" />
    <span class="grow" />
    <NButton v-if="!dataset.simulated" @click="importTarget = dataset.name">Add files</NButton>
    <ImportButtons />
    <ExportMenu
      :choices="{
        'Prices as CSV': { kind: 'prices', dataset: dataset.name },
        'News and scores as CSV': { kind: 'news', dataset: dataset.name }
      }"
    />
  </div>
  <AnswerView :answer="stocks">
    <div class="split">
      <div class="panel column" style="width: 44%">
        <DataTable
          label="Stocks"
          :rows="rows"
          :columns="COLUMNS"
          :chosen="(row) => row === stock"
          empty="No stock matches"
          @pick="picked = $event.ticker"
        />
      </div>
      <StockDetail v-if="stock" :key="`${stock.ticker} ${dataset.version}`" :dataset="dataset.name" :stock="stock" />
    </div>
  </AnswerView>
</template>
