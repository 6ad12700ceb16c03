<script setup lang="ts">
import { computed } from 'vue'
import { trend, type Edge, type GraphHistory, type GraphRequest } from '@contract/graphs'
import { fixed, period } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { EDGE_COLUMNS, figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useCall } from '../shared/use-call'
import { isSelected } from './edge-figures'

type Row = GraphHistory['edges'][number]

const { request } = defineProps<{ request: GraphRequest; selected: Edge | undefined }>()
defineEmits<{ edge: [edge: Edge] }>()
const history = useCall('graphs.history', () => request)

const rows = computed(
  () => history.value?.edges.toSorted((a, b) => Number(a.trend === 'held') - Number(b.trend === 'held')) ?? []
)
const tally = computed(() =>
  trend.options.map((name) => `${rows.value.filter((edge) => edge.trend === name).length} ${name}`).join(', ')
)
const columns = computed<Column<Row>[]>(() => [
  ...EDGE_COLUMNS,
  { title: 'Trend', value: (edge) => edge.trend, width: 82 },
  ...(history.value?.windows ?? []).map((window, index) =>
    figure<Row>(
      window.to.slice(0, 7),
      ({ estimates }) => estimates[index].effect,
      (effect) => fixed(effect, 2),
      { hint: `The effect from ${period(window)}`, width: 74 }
    )
  )
])
</script>

<template>
  <AnswerView :answer="history">
    <p>
      <strong>{{ tally }}.</strong>
      <span class="faint">
        Each column is the effect in a rolling window, named by the year and month in which it ends. Test days are left
        out.</span
      >
    </p>
    <DataTable
      label="Edges over time"
      :rows="rows"
      :columns="columns"
      :chosen="(edge) => isSelected(edge, selected)"
      empty="No edge is discovered in any window"
      @pick="$emit('edge', $event)"
    />
  </AnswerView>
</template>
