<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { maxBy } from 'es-toolkit'
import { NButton, NSelect } from 'naive-ui'
import { computed, ref, shallowRef, watch } from 'vue'
import type { Dataset } from '@contract/datasets'
import { isActive } from '@contract/jobs'
import type { NewsSort } from '@contract/scoring'
import { describeAgreement } from '@contract/summaries'
import { grouped } from '@contract/wording'
import { openImport } from '../data/import-dialog'
import EmptyState from '../shared/EmptyState.vue'
import { stockChoices } from '../shared/options'
import TabBar from '../shared/TabBar.vue'
import { useActions, useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import DistributionsTab from './DistributionsTab.vue'
import FilterBar from './FilterBar.vue'
import { noFilters, problemWith, queryOf } from './filters'
import HeadlinesTab from './HeadlinesTab.vue'
import ScoringPanel from './ScoringPanel.vue'
import SentimentTab from './SentimentTab.vue'
import TrialTab from './TrialTab.vue'

const TABS = ['Headlines', 'Distributions', 'Over the price', 'Try a headline'] as const
const TYPING_PAUSE_MS = 250
const NEWEST_FIRST: NewsSort = { by: 'session', descending: true }

const { dataset } = defineProps<{ dataset: Dataset }>()
const workspace = useWorkspace()
const { exportFile } = useActions()
const tab = ref<(typeof TABS)[number]>('Headlines')
const chosen = ref<number>()
const filters = ref(noFilters())
const sort = shallowRef<NewsSort | null>(null)
const corrections = ref(0)
const showsScoring = ref(true)

const endedScorings = computed(() =>
  workspace.jobs
    .filter((job) => job.kind === 'score' && !isActive(job))
    .map(({ id }) => id)
    .join()
)
// The panel is what says how a scoring ended.
watch(endedScorings, () => (showsScoring.value = true))
/** Changes whenever headlines or scores may have, here or on the command line. */
const revision = computed(() => [dataset.version, corrections.value, endedScorings.value])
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
const problem = computed(() => problemWith(filters.value))
const wanted = computed(() => ({ dataset: dataset.name, scorer: scorer.value?.id, ...queryOf(filters.value) }))
const search = refDebounced(
  computed(() => wanted.value.search),
  TYPING_PAUSE_MS
)
const query = computed(() => ({ ...wanted.value, search: search.value }))
const order = computed(() => sort.value ?? NEWEST_FIRST)
const charted = computed(() => filters.value.ticker ?? maxBy(stocks.value ?? [], ({ news }) => news)?.ticker)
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
    <ScoringPanel v-show="showsScoring" :dataset="dataset.name" />
    <section class="panel column grow">
      <div class="row">
        <NSelect
          v-if="scorer"
          :value="scorer.id"
          aria-label="Scores shown"
          :title="provenance"
          :options="scorers.value?.map(({ id, label }) => ({ value: id, label }))"
          :consistent-menu-width="false"
          style="width: 220px"
          @update:value="chosen = $event"
        />
        <span class="grow faint">{{ grouped(scorer?.scored ?? 0) }} of {{ grouped(dataset.news) }} scored</span>
        <NSelect
          v-model:value="filters.ticker"
          aria-label="Stock"
          placeholder="All stocks"
          :options="stockChoices(stocks.value ?? [])"
          :consistent-menu-width="false"
          filterable
          clearable
          style="width: 160px"
        />
        <NButton
          :disabled="Boolean(problem)"
          title="Every headline that passes the filters, in the table's order"
          @click="exportFile({ kind: 'news', ...wanted, sort: order })"
          >Export CSV</NButton
        >
      </div>
      <p v-if="scorer?.warning" role="note"><strong>Caution:</strong> {{ scorer.warning }}</p>
      <p v-if="scorer?.agreement" class="faint">{{ describeAgreement(scorer.agreement) }}</p>
      <p v-if="scorer?.kind === 'embedding'" class="faint">
        These are embeddings of {{ scorer.width }} numbers. Training can use them; there are no scores to show.
      </p>
      <div class="row">
        <TabBar v-model="tab" class="grow" :tabs="TABS" />
        <NButton size="small" quaternary @click="showsScoring = !showsScoring">{{
          showsScoring ? 'Hide scoring' : 'Show scoring'
        }}</NButton>
      </div>
      <FilterBar v-show="tab !== 'Try a headline'" v-model="filters" />
      <TrialTab v-if="tab === 'Try a headline'" />
      <p v-else-if="problem" class="faint">{{ problem }}</p>
      <HeadlinesTab
        v-else-if="tab === 'Headlines'"
        v-model:sort="sort"
        :query="{ ...query, sort: order }"
        :revision="revision"
        @corrected="corrections++"
      />
      <DistributionsTab v-else-if="tab === 'Distributions'" :query="query" :revision="revision" />
      <SentimentTab v-else-if="charted" :key="charted" :query="query" :ticker="charted" :revision="revision" />
    </section>
  </div>
</template>
