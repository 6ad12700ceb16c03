<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { NButton, NDatePicker, NInput, NSelect } from 'naive-ui'
import { computed, ref, shallowRef, watch } from 'vue'
import { SCORE_NAMES } from '@contract/datasets'
import type { ListedItem, NewsQuery } from '@contract/scoring'
import { fixed, grouped } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { choicesOf } from '../shared/options'
import { useCall } from '../shared/use-call'
import CorrectionDialog from './CorrectionDialog.vue'

const PAGE_SIZE = 500
const BY_SCORE: Record<string, NewsQuery['score']> = {
  'Good news': { name: 'sentiment', min: 0.3, max: 1 },
  'Bad news': { name: 'sentiment', min: -1, max: -0.3 },
  Important: { name: 'importance', min: 7, max: 10 },
  'High impact': { name: 'impact', min: 7, max: 10 },
  Lasting: { name: 'duration', min: 5, max: 10 },
  Unrelated: { name: 'correlation', min: 0, max: 3 }
}
const TITLES = ['Related', 'Sentim.', 'Import.', 'Impact', 'Lasts']
const COLUMNS: Column<ListedItem>[] = [
  { title: 'Session', value: ({ session }) => session, width: 98, hint: 'The first close after the headline' },
  { title: 'Stock', value: ({ ticker }) => ticker, width: 68 },
  {
    title: 'Headline',
    value: ({ headline, corrected }) => (corrected ? `✎ ${headline}` : headline),
    hint: '✎ marks scores that you corrected'
  },
  ...SCORE_NAMES.map((hint, index) =>
    figure<ListedItem>(
      TITLES[index],
      ({ scores }) => scores?.[index],
      (score) => fixed(score, 1),
      { hint, width: 68 }
    )
  )
]

const { query, revision } = defineProps<{ query: NewsQuery; revision: unknown }>()
const [typed, byScore, dates, page, edits] = [
  ref(''),
  ref<string | null>(null),
  ref<[string, string] | null>(null),
  ref(0),
  ref(0)
]
const [search, picked] = [refDebounced(typed, 250), shallowRef<ListedItem>()]
const filter = computed(() => ({
  ...query,
  search: search.value.trim(),
  from: dates.value?.[0],
  to: dates.value?.[1],
  score: BY_SCORE[byScore.value ?? '']
}))
watch(
  () => JSON.stringify(filter.value),
  () => (page.value = 0)
)
const items = useCall(
  'news.list',
  () => ({ ...filter.value, page: { offset: page.value * PAGE_SIZE, limit: PAGE_SIZE } }),
  () => [revision, edits.value]
)
</script>

<template>
  <div class="row">
    <NInput v-model:value="typed" class="grow" placeholder="Search headlines" :loading="items.loading" clearable />
    <NSelect
      v-model:value="byScore"
      aria-label="Filter by score"
      placeholder="Any score"
      :options="choicesOf(Object.keys(BY_SCORE))"
      clearable
      style="width: 140px"
    />
    <NDatePicker
      v-model:formatted-value="dates"
      type="daterange"
      start-placeholder="From"
      end-placeholder="To"
      clearable
      style="width: 260px"
    />
  </div>
  <AnswerView v-slot="{ value }" :answer="items">
    <DataTable label="Headlines" :rows="value" :columns="COLUMNS" empty="No headline matches" @pick="picked = $event" />
    <div class="row">
      <span class="grow faint"
        >Newest first{{
          value.length ? `, ${grouped(page * PAGE_SIZE + 1)} to ${grouped(page * PAGE_SIZE + value.length)}` : ''
        }}. Click a headline to correct its scores.</span
      >
      <NButton size="small" :disabled="!page" @click="page--">Newer</NButton>
      <NButton size="small" :disabled="value.length < PAGE_SIZE" @click="page++">Older</NButton>
    </div>
  </AnswerView>
  <CorrectionDialog
    v-if="picked"
    :dataset="query.dataset"
    :item="picked"
    @close="picked = undefined"
    @saved="edits++"
  />
</template>
