<script setup lang="ts">
import { maxBy } from 'es-toolkit'
import { NButton, NSelect } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Dataset } from '@contract/datasets'
import { describeAgreement } from '@contract/summaries'
import { grouped } from '@contract/wording'
import { openImport } from '../data/import-dialog'
import EmptyState from '../shared/EmptyState.vue'
import { stockChoices } from '../shared/options'
import TabBar from '../shared/TabBar.vue'
import { useActions, useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import DistributionsTab from './DistributionsTab.vue'
import HeadlinesTab from './HeadlinesTab.vue'
import ScoringPanel from './ScoringPanel.vue'
import SentimentTab from './SentimentTab.vue'
import TrialTab from './TrialTab.vue'

const TABS = ['Headlines', 'Distributions', 'Over the price', 'Try a headline'] as const

const { dataset } = defineProps<{ dataset: Dataset }>()
const [workspace, { exportFile }] = [useWorkspace(), useActions()]
const [tab, chosen, ticker] = [ref<(typeof TABS)[number]>('Headlines'), ref<number>(), ref<string | null>(null)]

/** Changes when a job that may have added headlines or scores starts or ends. */
const revision = computed(() => [dataset.version, workspace.activeJobs.length])
const scorers = useCall(
  'scoring.scorers',
  () => ({ dataset: dataset.name }),
  () => revision.value
)
const stocks = useCall(
  'datasets.stocks',
  () => ({ dataset: dataset.name }),
  () => dataset.version
)
const scorer = computed(() => scorers.value?.find(({ id }) => id === chosen.value) ?? scorers.value?.at(0))
const query = computed(() => ({ dataset: dataset.name, scorer: scorer.value?.id, ticker: ticker.value ?? undefined }))
const charted = computed(() => ticker.value ?? maxBy(stocks.value ?? [], ({ news }) => news)?.ticker)
const provenance = computed(() =>
  Object.entries(scorer.value?.provenance ?? {})
    .map((entry) => entry.join(': '))
    .join('\n')
)
</script>

<template>
  <EmptyState
    v-if="!dataset.news"
    title="No headlines yet"
    text="Add a file with a time, a ticker and a headline in each row. Scored headlines then inform the forecasts."
  >
    <NButton type="primary" @click="openImport(dataset.name)">Add files</NButton>
  </EmptyState>
  <div v-else class="split">
    <ScoringPanel :dataset="dataset.name" />
    <section class="panel column grow">
      <div class="row">
        <NSelect
          v-if="scorer"
          :value="scorer.id"
          aria-label="Scores shown"
          :title="provenance"
          :options="scorers.value?.map(({ id, label }) => ({ value: id, label }))"
          :consistent-menu-width="false"
          style="width: 270px"
          @update:value="chosen = $event"
        />
        <span class="grow faint">{{ grouped(scorer?.scored ?? 0) }} of {{ grouped(dataset.news) }} scored</span>
        <NSelect
          v-model:value="ticker"
          aria-label="Stock"
          placeholder="All stocks"
          :options="stockChoices(stocks.value ?? [])"
          :consistent-menu-width="false"
          filterable
          clearable
          style="width: 160px"
        />
        <NButton @click="exportFile({ kind: 'news', dataset: dataset.name, scorer: scorer?.id })">Export CSV</NButton>
      </div>
      <p v-if="scorer?.warning" role="note"><strong>Hindsight:</strong> {{ scorer.warning }}</p>
      <p v-if="scorer?.agreement" class="faint">{{ describeAgreement(scorer.agreement) }}</p>
      <p v-if="scorer?.kind === 'embedding'" class="faint">
        These are embeddings of {{ scorer.width }} numbers. Training can use them; there are no scores to show.
      </p>
      <TabBar v-model="tab" :tabs="TABS" />
      <HeadlinesTab v-if="tab === 'Headlines'" :query="query" :revision="revision" />
      <DistributionsTab v-else-if="tab === 'Distributions'" :query="query" />
      <TrialTab v-else-if="tab === 'Try a headline'" />
      <SentimentTab v-else-if="charted" :key="charted" :query="query" :ticker="charted" />
    </section>
  </div>
</template>
