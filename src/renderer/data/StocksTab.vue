<script setup lang="ts">
import { deburr } from 'es-toolkit'
import { NButton, NInput } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Dataset, StockCoverage } from '@contract/datasets'
import { grouped } from '@contract/wording'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useWorkspace } from '../shared/workspace'
import StockDetail from './StockDetail.vue'

const { dataset, stocks } = defineProps<{ dataset: Dataset; stocks: StockCoverage[] }>()
const picked = defineModel<string>('picked', { required: true })
const workspace = useWorkspace()
const search = ref('')

const plain = (text: string) => deburr(text).toLowerCase()
const rows = computed(() => {
  const words = plain(search.value.trim())
  return stocks.filter(({ ticker, company, sector, exchange, kind }) =>
    plain([ticker, company, sector, exchange, kind].join(' ')).includes(words)
  )
})
const stock = computed(() => rows.value.find(({ ticker }) => ticker === picked.value) ?? rows.value.at(0))
const ticked = computed(() => new Set(workspace.subset))

function tick(changed: StockCoverage[], on: boolean): void {
  const tickers = new Set(changed.filter(({ prices }) => prices).map(({ ticker }) => ticker))
  workspace.subset = [...(on ? ticked.value.union(tickers) : ticked.value.difference(tickers))]
}

const COLUMNS: Column<StockCoverage>[] = [
  { title: 'Ticker', value: ({ ticker }) => ticker, width: 84 },
  { title: 'Company', value: ({ company }) => company },
  { title: 'Sector or kind', value: ({ sector, kind }) => (kind === 'stock' ? sector : kind), width: 116 },
  figure('Days', ({ prices }) => prices, grouped, { width: 66 }),
  figure('News', ({ news }) => news, grouped, { width: 70 })
]
</script>

<template>
  <div class="split">
    <div class="panel column" style="width: 54%">
      <div class="row">
        <NInput v-model:value="search" size="small" placeholder="Search stocks" clearable style="width: 160px" />
        <span class="grow faint clipped">{{
          ticked.size ? `New runs use the ${ticked.size} ticked` : 'Tick stocks to train on a subset'
        }}</span>
        <NButton v-if="ticked.size" size="small" quaternary @click="workspace.subset = []">Use all</NButton>
      </div>
      <DataTable
        label="Stocks"
        :rows="rows"
        :columns="COLUMNS"
        :chosen="(row) => row === stock"
        :ticked="({ ticker }) => ticked.has(ticker)"
        empty="No stock matches"
        @pick="picked = $event.ticker"
        @tick="tick"
      />
    </div>
    <StockDetail v-if="stock" :key="`${stock.ticker} ${dataset.version}`" :dataset="dataset.name" :stock="stock" />
  </div>
</template>
