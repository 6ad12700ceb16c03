<script setup lang="ts">
import { computed } from 'vue'
import { sentimentChart } from '@charts/news'
import type { NewsQuery } from '@contract/scoring'
import ChartView from '../shared/ChartView.vue'
import { useCall } from '../shared/use-call'

const { query, ticker } = defineProps<{ query: NewsQuery; ticker: string }>()
const prices = useCall('datasets.prices', () => ({ dataset: query.dataset, ticker }))
const sentiment = useCall('news.sentiment', () => ({ ...query, ticker }))
const chart = computed(() => prices.value && sentiment.value && sentimentChart(prices.value, sentiment.value))
</script>

<template>
  <h2>{{ ticker }}</h2>
  <ChartView v-if="chart" :option="chart" :title="`${ticker} sentiment and price`" />
</template>
