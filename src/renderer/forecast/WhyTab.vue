<script setup lang="ts">
import { sumBy } from 'es-toolkit'
import { computed, ref, watch } from 'vue'
import { reasonsChart } from '@charts/reasons'
import type { ExplainRequest, Reason } from '@contract/forecasts'
import { describeReason } from '@contract/summaries'
import { percent, points } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import ChartView from '../shared/ChartView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useCall } from '../shared/use-call'

const { request, revision } = defineProps<{ request: ExplainRequest; revision: string }>()
const explained = useCall(
  'forecasts.explain',
  () => request,
  () => revision
)
const source = ref<string>()
const reasons = computed(() => explained.value?.reasons ?? [])
const chart = computed(() => reasonsChart(reasons.value))
const rows = computed(() => {
  const own = reasons.value.filter((reason) => reason.source === source.value)
  return own.length ? own : reasons.value
})
watch(reasons, () => (source.value = undefined))
const total = (kind: Reason['kind']) =>
  points(sumBy(reasons.value, (reason) => (reason.kind === kind ? reason.effect : 0)))

const COLUMNS: Column<Reason>[] = [
  { title: 'Source', value: (reason) => reason.source, width: 80 },
  { title: 'Day', value: ({ date }) => date, width: 96 },
  { title: 'Lag', value: ({ lag }) => lag, width: 50 },
  { title: 'Move or headline', value: describeReason },
  figure(
    'Points',
    ({ effect }) => 100 * effect,
    (effect) => points(effect / 100),
    {
      width: 80,
      hint: 'What it adds to the chance of a rise, in percentage points'
    }
  )
]
</script>

<template>
  <AnswerView v-slot="{ value }" :answer="explained">
    <p role="note">
      <strong>{{ value.ticker }}: {{ percent(value.probability, 2) }}</strong> = {{ percent(value.base, 2) }} with
      nothing to go on, {{ total('price') }} from prices, {{ total('news') }} from news.
    </p>
    <ChartView
      :option="chart"
      :title="`Reasons for ${value.ticker}`"
      @pick="source = source === $event.name ? undefined : $event.name"
    />
    <DataTable label="Reasons" :rows="rows" :columns="COLUMNS" empty="Nothing reaches this forecast" />
  </AnswerView>
</template>
