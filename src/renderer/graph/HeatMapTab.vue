<script setup lang="ts">
import { NRadioButton, NRadioGroup } from 'naive-ui'
import { computed, ref } from 'vue'
import { matrixOrder, strengthChart } from '@charts/matrix'
import type { Edge, GraphOverview, GraphRequest } from '@contract/graphs'
import ChartView from '../shared/ChartView.vue'
import { lagChoices } from '../shared/options'
import { isDark } from '../shared/theme'
import { useCall } from '../shared/use-call'

const { request, graph } = defineProps<{ request: GraphRequest; graph: GraphOverview }>()
const emit = defineEmits<{ edge: [edge: Edge] }>()
const lag = ref(0)
const matrix = useCall('graphs.matrix', () => ({ ...request, lag: lag.value || null }))
const chart = computed(() => matrix.value && strengthChart(graph.stocks, matrix.value, isDark.value))

/** A cell of the mean stands for the pair's best lag. */
function pick(column: number, row: number): void {
  const tickers = matrixOrder(graph.stocks)
  const source = tickers[row]
  const target = tickers[column]
  const best = graph.edges.find((edge) => edge.source === source && edge.target === target)
  emit('edge', { source, target, lag: lag.value || (best?.lag ?? 1) })
}
</script>

<template>
  <NRadioGroup v-model:value="lag" size="small" aria-label="Lag">
    <NRadioButton v-for="choice in lagChoices(graph.lags, 'Mean of all lags')" :key="choice.value" v-bind="choice" />
  </NRadioGroup>
  <ChartView v-if="chart" :option="chart" title="Causal strength" @point="pick" />
</template>
