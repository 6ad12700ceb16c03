<script setup lang="ts">
import type { ECElementEvent } from 'echarts/core'
import { computed } from 'vue'
import { learnedLinks, networkChart } from '@charts/network'
import type { Stock } from '@contract/datasets'
import { isInGraph, type Edge, type LearnedEdge } from '@contract/graphs'
import ChartView from '../shared/ChartView.vue'

const CANDIDATES = 50

const { stocks, edges, focus } = defineProps<{ stocks: Stock[]; edges: LearnedEdge[]; focus: string | null }>()
const emit = defineEmits<{ edge: [edge: Edge]; stock: [ticker: string | null] }>()
// All the candidates at once would be a blur.
const drawn = computed(() => [
  ...edges.filter(isInGraph),
  ...edges.filter((edge) => !isInGraph(edge)).slice(0, CANDIDATES)
])
const chart = computed(() => networkChart(stocks, learnedLinks(drawn.value), { zoom: true, focus: focus ?? '' }))

function pick({ dataType, name, value }: ECElementEvent): void {
  if (dataType === 'edge') emit('edge', drawn.value[value as number])
  else emit('stock', name === focus ? null : name)
}
</script>

<template>
  <ChartView :option="chart" title="Causal network" @pick="pick" />
</template>
