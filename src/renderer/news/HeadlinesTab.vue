<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed, ref, shallowRef, watch } from 'vue'
import { SCORE_NAMES } from '@contract/datasets'
import type { ListedItem, NewsQuery, NewsSort } from '@contract/scoring'
import { fixed, grouped } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useCall } from '../shared/use-call'
import CorrectionDialog from './CorrectionDialog.vue'

const PAGE_SIZE = 500
const TITLES = ['Related', 'Sentim.', 'Import.', 'Impact', 'Lasts']
const COLUMNS: Column<ListedItem>[] = [
  {
    title: 'Session',
    key: 'session',
    value: ({ session }) => session,
    width: 98,
    hint: 'The first close after the headline'
  },
  { title: 'Stock', key: 'ticker', value: ({ ticker }) => ticker, width: 68 },
  {
    title: 'Headline',
    key: 'headline',
    value: ({ headline, corrected }) => (corrected ? `✎ ${headline}` : headline),
    hint: '✎ marks scores that you corrected'
  },
  ...SCORE_NAMES.map((hint, index) =>
    figure<ListedItem>(
      TITLES[index],
      ({ scores }) => scores?.[index],
      (score) => fixed(score, 1),
      { hint, key: hint, width: 60 }
    )
  )
]

const { query, revision } = defineProps<{ query: NewsQuery; revision: unknown }>()
const sort = defineModel<NewsSort | null>('sort', { required: true })
defineEmits<{ corrected: [] }>()
const page = ref(0)
const picked = shallowRef<ListedItem>()
watch(
  () => JSON.stringify(query),
  () => (page.value = 0)
)
// One more than a page tells whether there is another.
const items = useCall(
  'news.list',
  () => ({ ...query, page: { offset: page.value * PAGE_SIZE, limit: PAGE_SIZE + 1 } }),
  () => revision
)
const rows = computed(() => items.value?.slice(0, PAGE_SIZE) ?? [])
const hasNext = computed(() => (items.current?.length ?? 0) > PAGE_SIZE)
</script>

<template>
  <AnswerView :answer="items">
    <DataTable
      v-model:sort="sort"
      label="Headlines"
      paged
      :rows="rows"
      :columns="COLUMNS"
      empty="No headline matches"
      @pick="picked = $event"
    />
    <div class="row">
      <span class="grow faint">
        <template v-if="rows.length">
          {{ grouped(page * PAGE_SIZE + 1) }} to {{ grouped(page * PAGE_SIZE + rows.length)
          }}{{ sort ? '' : ', newest first' }}. Click a headline to correct its scores.
        </template>
      </span>
      <NButton size="small" data-repeats :disabled="!page" @click="page--">Previous</NButton>
      <NButton size="small" data-repeats :disabled="!hasNext" @click="page++">Next</NButton>
    </div>
  </AnswerView>
  <CorrectionDialog
    v-if="picked"
    :dataset="query.dataset"
    :item="picked"
    @close="picked = undefined"
    @saved="$emit('corrected')"
  />
</template>
