<script setup lang="ts">
import { NAlert } from 'naive-ui'
import type { Input } from '@contract/calls'
import type { Comparison } from '@contract/graphs'
import { between, counted, fixed, percent, period } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { EDGE_COLUMNS, figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import StatFigure from '../shared/StatFigure.vue'
import { useCall } from '../shared/use-call'

const { request } = defineProps<{ request: Input<'graphs.compare'> }>()
const comparison = useCall('graphs.compare', () => request)

const count = <Row,>(rows: Row[], holds: (row: Row) => boolean) => rows.filter(holds).length
const twoPlaces = (value: number) => fixed(value, 2)
const EDGES: Column<Comparison['edges'][number]>[] = [
  ...EDGE_COLUMNS,
  { title: 'Change', value: ({ change }) => change },
  figure('Before', ({ before }) => before?.strength, twoPlaces, { hint: 'Strength in the first run' }),
  figure('After', ({ after }) => after?.strength, twoPlaces, { hint: 'Strength in the second run' })
]
const BELIEFS: Column<Comparison['beliefs'][number]>[] = [
  ...EDGE_COLUMNS,
  { title: 'Belief', value: ({ belief }) => belief },
  {
    title: 'The data',
    value: ({ verdict }) => verdict,
    hint: 'Decided where the training days alone are 20 times likelier one way than the other',
    width: 108
  }
]
</script>

<template>
  <AnswerView v-slot="{ value: { before, after, caveat, edges, beliefs } }" :answer="comparison">
    <NAlert v-if="caveat" type="warning">{{ caveat }}</NAlert>
    <div class="row">
      <StatFigure
        label="Discovered edges"
        :value="`${before.discoveredEdges} → ${after.discoveredEdges}`"
        :detail="`${count(edges, ({ change }) => change === 'gained')} gained, ${count(edges, ({ change }) => change === 'lost')} lost`"
      />
      <StatFigure
        label="Validation accuracy"
        :value="`${percent(before.scores.accuracy)} → ${percent(after.scores.accuracy)}`"
        :detail="`95%: ${between(after.scores.accuracyInterval, percent)}`"
      />
      <StatFigure
        label="Validation MCC"
        :value="`${fixed(before.scores.mcc)} → ${fixed(after.scores.mcc)}`"
        :detail="`95%: ${between(after.scores.mccInterval)}`"
      />
      <StatFigure
        label="Validation portfolio"
        :value="`${fixed(before.portfolio.apv)} → ${fixed(after.portfolio.apv)}`"
        :detail="`Daily Sharpe ${fixed(before.portfolio.sharpe, 2)} → ${fixed(after.portfolio.sharpe, 2)}`"
      />
    </div>
    <p class="faint">
      From “{{ before.run }}” to “{{ after.run }}”, on the validation days {{ period(after.scores.range) }}. Test days
      are left out, so that editing cannot tune to them.
    </p>
    <div class="split">
      <div class="column grow">
        <h2>Edges</h2>
        <DataTable label="Changed edges" :rows="edges" :columns="EDGES" empty="Neither run discovered an edge" />
      </div>
      <div v-if="beliefs.length" class="column grow">
        <h2>
          The data contradict {{ count(beliefs, ({ verdict }) => verdict === 'contradicted') }} of
          {{ counted(beliefs.length, 'belief') }}
        </h2>
        <DataTable label="Beliefs against the data" :rows="beliefs" :columns="BELIEFS" />
      </div>
    </div>
  </AnswerView>
</template>
