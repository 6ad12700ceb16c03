<script setup lang="ts">
import { NAlert } from 'naive-ui'
import { computed } from 'vue'
import { sentimentChart } from '@charts/news'
import type { NewsQuery } from '@contract/scoring'
import ChartView from '../shared/ChartView.vue'
import { useCall } from '../shared/use-call'

const { query, ticker, revision } = defineProps<{ query: NewsQuery; ticker: string; revision: unknown }>()
const prices = useCall(
  'datasets.prices',
  () => ({ dataset: query.dataset, ticker }),
  () => revision
)
const sentiment = useCall(
  'news.sentiment',
  () => ({ ...query, ticker }),
  () => revision
)
const chart = computed(() => prices.value && sentiment.value && sentimentChart(prices.value, sentiment.value))
</script>

<template>
  <h2>{{ ticker }}</h2>
  <NAlert v-if="prices.error ?? sentiment.error" type="error">{{ prices.error ?? sentiment.error }}</NAlert>
  <ChartView v-if="chart" :option="chart" :title="`${ticker} sentiment and price`" />
</template>
