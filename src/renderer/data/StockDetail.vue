<script setup lang="ts">
import { NPagination } from 'naive-ui'
import { computed, ref, shallowRef, watch } from 'vue'
import { priceChart } from '@charts/prices'
import { SCORE_NAMES, type NewsItem, type StockCoverage } from '@contract/datasets'
import type { NewsQuery } from '@contract/scoring'
import { fixed, period } from '@contract/wording'
import ChartView from '../shared/ChartView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useCall } from '../shared/use-call'

const PAGE_SIZE = 200

const { dataset, stock } = defineProps<{ dataset: string; stock: StockCoverage }>()
const page = ref(1)
const sort = shallowRef<NonNullable<NewsQuery['sort']> | null>(null)
watch(sort, () => (page.value = 1))
const prices = useCall('datasets.prices', () => ({ dataset, ticker: stock.ticker }))
const news = useCall(
  'news.list',
  () =>
    stock.news > 0 && {
      dataset,
      ticker: stock.ticker,
      sort: sort.value ?? undefined,
      page: { offset: (page.value - 1) * PAGE_SIZE, limit: PAGE_SIZE }
    }
)
const chart = computed(() => prices.value && priceChart(prices.value))

const COLUMNS: Column<NewsItem>[] = [
  {
    title: 'Session',
    key: 'session',
    value: ({ session }) => session,
    width: 100,
    hint: 'The first close after the headline. It informs forecasts for later days only.'
  },
  { title: 'Headline', key: 'headline', value: ({ headline }) => headline },
  figure(
    'Sentiment',
    ({ scores }) => scores?.[SCORE_NAMES.indexOf('sentiment')],
    (score) => fixed(score, 1),
    { width: 106, key: 'sentiment' }
  )
]
</script>

<template>
  <section class="panel column grow">
    <div class="row">
      <h2 class="grow">{{ stock.ticker }} {{ stock.company }}</h2>
      <span class="faint">{{ stock.exchange }} · {{ stock.range ? period(stock.range) : 'no prices' }}</span>
    </div>
    <ChartView v-if="chart && stock.prices" :option="chart" :title="`${stock.ticker} prices`" style="flex: 1.6" />
    <template v-if="stock.news">
      <DataTable v-model:sort="sort" label="Headlines" paged :rows="news.value ?? []" :columns="COLUMNS" />
      <NPagination
        v-if="stock.news > PAGE_SIZE"
        v-model:page="page"
        size="small"
        :item-count="stock.news"
        :page-size="PAGE_SIZE"
      />
    </template>
  </section>
</template>
