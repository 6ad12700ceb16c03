<script setup lang="ts">
import type { JournalEntry } from '@contract/forecasts'
import { describeJournal } from '@contract/summaries'
import { percent } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useCall } from '../shared/use-call'

const { dataset, revision } = defineProps<{ dataset: string; revision: string | number }>()
const journal = useCall(
  'forecasts.journal',
  () => ({ dataset }),
  () => revision
)

function statusOf({ superseded, skipped, inTime, count }: JournalEntry): string {
  if (superseded) return 'replaced'
  if (skipped) return 'no prices'
  if (!inTime) return 'made late'
  return count ? 'scored' : 'waiting'
}

const COLUMNS: Column<JournalEntry>[] = [
  { title: 'For', value: ({ date }) => date, width: 96 },
  { title: 'Run', value: ({ run }) => run, width: 160 },
  {
    title: 'Status',
    value: statusOf,
    width: 96,
    hint: "Made late: after that day's close. Replaced: by a forecast from newer data. No prices: that day's, or the day before's, have not been imported."
  },
  { title: 'Top three', value: ({ top }) => top },
  figure('Right', ({ accuracy }) => accuracy, percent, { width: 60 }),
  figure(
    'Top',
    ({ topReturn }) => topReturn,
    (move) => percent(move, 2),
    { width: 64, hint: 'The mean return of the top three' }
  ),
  figure(
    'All',
    ({ marketReturn }) => marketReturn,
    (move) => percent(move, 2),
    { width: 70, hint: 'The mean return of every stock' }
  )
]
</script>

<template>
  <AnswerView v-slot="{ value }" :answer="journal">
    <p class="faint">
      Each forecast for the next day is frozen here, and scored when that day's prices are imported.
      {{ describeJournal(value) }}
    </p>
    <DataTable label="Journal" :rows="value" :columns="COLUMNS" />
  </AnswerView>
</template>
