<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed, ref, watch } from 'vue'
import type { Dataset } from '@contract/datasets'
import { counted, grouped, period } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import ExportMenu from '../shared/ExportMenu.vue'
import StatFigure from '../shared/StatFigure.vue'
import TabBar from '../shared/TabBar.vue'
import { useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import CoverageTab from './CoverageTab.vue'
import HealthTab from './HealthTab.vue'
import HistoryTab from './HistoryTab.vue'
import { openImport } from './import-dialog'
import ImportButtons from './ImportButtons.vue'
import StocksTab from './StocksTab.vue'

const TABS = ['Stocks', 'Coverage', 'Health', 'History'] as const

const { dataset } = defineProps<{ dataset: Dataset }>()
const workspace = useWorkspace()
const tab = ref<(typeof TABS)[number]>('Stocks')
const picked = ref('')
const named = () => ({ dataset: dataset.name })
const version = () => dataset.version
const stocks = useCall('datasets.stocks', named, version)
const health = useCall('datasets.health', named, version)
const splits = computed(() => health.value?.filter(({ kind }) => kind === 'splits').length)

// An undone import takes its stocks with it, and a tick that cannot be seen could not be taken off.
watch(
  () => stocks.current,
  (listed) => {
    const priced = new Set(listed?.flatMap(({ ticker, prices }) => (prices ? ticker : [])))
    if (listed && workspace.subset.some((ticker) => !priced.has(ticker)))
      workspace.subset = workspace.subset.filter((ticker) => priced.has(ticker))
  }
)

function show(ticker: string): void {
  picked.value = ticker
  tab.value = 'Stocks'
}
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
    <StatFigure
      label="Health"
      :value="health.value ? counted(health.value.length, 'finding') : '…'"
      :detail="splits ? counted(splits, 'likely split') : health.error"
    />
    <NButton type="primary" @click="workspace.screen = 'Training'">Train a model</NButton>
  </section>
  <div class="row">
    <TabBar v-model="tab" class="grow" :tabs="TABS" />
    <NButton v-if="!dataset.simulated" @click="openImport(dataset.name)">Add files</NButton>
    <ImportButtons />
    <ExportMenu
      :choices="{
        'Prices as CSV': { kind: 'prices', dataset: dataset.name },
        'News and scores as CSV': { kind: 'news', dataset: dataset.name }
      }"
    />
  </div>
  <CoverageTab v-if="tab === 'Coverage'" :dataset="dataset" />
  <HistoryTab v-else-if="tab === 'History'" :dataset="dataset" />
  <AnswerView v-else-if="tab === 'Health'" v-slot="{ value }" :answer="health">
    <HealthTab :dataset="dataset.name" :findings="value" :stocks="stocks.value ?? []" @show="show" />
  </AnswerView>
  <AnswerView v-else v-slot="{ value }" :answer="stocks">
    <StocksTab v-model:picked="picked" :dataset="dataset" :stocks="value" />
  </AnswerView>
</template>
