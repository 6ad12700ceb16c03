<script setup lang="ts">
import { CERTAIN, type Edge, type LearnedEdge } from '@contract/graphs'
import { fixed, percent } from '@contract/wording'
import { EDGE_COLUMNS, figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { HINTS, isSelected } from './edge-figures'

const { simulated } = defineProps<{ edges: LearnedEdge[]; selected: Edge | undefined; simulated: boolean }>()
defineEmits<{ edge: [edge: Edge] }>()

const whole = (share: number) => percent(share, 0)
const scoreText = (score: number) =>
  Math.abs(score) < CERTAIN / 2 ? fixed(score, 1) : score > 0 ? 'required' : 'forbidden'
const statusOf = ({ discovered, required, real }: LearnedEdge) =>
  `${discovered ? 'discovered' : required ? 'required' : 'candidate'}${simulated ? (real ? ', true' : ', false') : ''}`
const COLUMNS: Column<LearnedEdge>[] = [
  ...EDGE_COLUMNS,
  { title: 'Status', value: statusOf, width: simulated ? 130 : 90 },
  figure('Strength', ({ strength }) => strength, fixed, { hint: HINTS.strength }),
  figure('Probability', ({ probability }) => probability, whole, { hint: HINTS.probability }),
  figure('Stability', ({ stability }) => stability, whole, { hint: HINTS.stability }),
  figure('Score', ({ score }) => score, scoreText, { hint: HINTS.score })
]
</script>

<template>
  <DataTable
    label="Edges"
    :rows="edges"
    :columns="COLUMNS"
    :chosen="(edge) => isSelected(edge, selected)"
    empty="No edge passes these filters"
    @pick="$emit('edge', $event)"
  />
</template>
