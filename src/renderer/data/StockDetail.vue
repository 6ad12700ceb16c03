<script setup lang="ts">
import { NPagination, NSelect } from 'naive-ui'
import { computed, ref, shallowRef, watch } from 'vue'
import { priceChart } from '@charts/prices'
import { SCORE_NAMES, seriesKind, type NewsItem, type SeriesKind, type StockCoverage } from '@contract/datasets'
import type { NewsQuery } from '@contract/scoring'
import { fixed, period } from '@contract/wording'
import { call } from '../shared/bridge'
import ChartView from '../shared/ChartView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { choicesOf } from '../shared/options'
import { useActions, useCall, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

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

const workspace = useWorkspace()
const { attempt } = useActions()
const changingKind = useExclusive((kind: SeriesKind) =>
  attempt(async () =>
    workspace.succeeds(await call('datasets.import', { dataset, paths: [], kinds: { [stock.ticker]: kind } }))
  )
)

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
    <div v-if="stock.prices" class="row">
      <NSelect
        size="small"
        aria-label="Kind"
        style="width: 120px; flex: none"
        :value="stock.kind"
        :options="choicesOf(seriesKind.options)"
        :disabled="changingKind.busy"
        @update:value="changingKind.run"
      />
      <span v-if="stock.kind !== 'stock'" class="faint">May lead; never forecast or bought</span>
      <span v-if="stock.delistedOn" class="faint">Delisted on {{ stock.delistedOn }}</span>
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
