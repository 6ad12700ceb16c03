<script setup lang="ts">
import { computed } from 'vue'
import { marketValueChart } from '@charts/evidence'
import type { GraphRequest, Influence } from '@contract/graphs'
import { fixed, grouped } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import ChartView from '../shared/ChartView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useCall } from '../shared/use-call'

const { request } = defineProps<{ request: GraphRequest }>()
defineEmits<{ stock: [ticker: string] }>()
const influence = useCall('graphs.influence', () => request)
const chart = computed(() => influence.value?.spearman && marketValueChart(influence.value))

const COLUMNS: Column<Influence['stocks'][number]>[] = [
  { title: 'Stock', value: ({ ticker }) => ticker, width: 100 },
  { title: 'Company', value: ({ company }) => company },
  figure('Outgoing strength', ({ outgoing }) => outgoing, fixed, {
    hint: 'Its unsigned strength towards all other stocks, averaged over the lags',
    width: 160
  }),
  figure('Followers', ({ followers }) => followers, grouped, {
    hint: 'Stocks that it leads by a discovered edge',
    width: 110
  })
]
</script>

<template>
  <AnswerView v-slot="{ value: { stocks, spearman } }" :answer="influence">
    <DataTable label="Leaders" :rows="stocks" :columns="COLUMNS" @pick="$emit('stock', $event.ticker)" />
    <template v-if="spearman && chart">
      <p>
        <strong>Spearman correlation with market value: {{ fixed(spearman.correlation, 2) }}</strong>
        <span class="faint"> (p = {{ fixed(spearman.pValue) }}, {{ spearman.stocks }} stocks)</span>
      </p>
      <ChartView :option="chart" title="Strength against market value" style="flex: 1.3" />
    </template>
    <p v-else class="faint">
      To set this against company size, add a file with the columns “ticker” and “market value” on the Data screen.
    </p>
  </AnswerView>
</template>
