<script setup lang="ts">
import { NButton, NTag } from 'naive-ui'
import { computed, shallowRef } from 'vue'
import { historyChart, responseChart } from '@charts/evidence'
import type { Edge, GraphOverview, GraphRequest } from '@contract/graphs'
import { between, describeEdge, fixed, percent } from '@contract/wording'
import BeliefDialog from '../prior/BeliefDialog.vue'
import { draftFor, type Draft } from '../prior/drafts'
import AnswerView from '../shared/AnswerView.vue'
import ChartView from '../shared/ChartView.vue'
import { useCall } from '../shared/use-call'
import { HINTS, isSelected } from './edge-figures'

const { request, edge } = defineProps<{ request: GraphRequest; edge: Edge; graph: GraphOverview; dataset: string }>()
defineEmits<{ close: [] }>()
const evidence = useCall('graphs.evidence', () => ({ ...request, ...edge }))
const history = useCall('graphs.history', () => request)
const draft = shallowRef<Draft>()

const response = computed(() => evidence.value && responseChart(evidence.value))
const overTime = computed(() => {
  const own = history.value?.edges.find((each) => isSelected(each, edge))
  return own && history.value && historyChart(history.value.windows, own.estimates)
})
const facts = computed(() => {
  if (!evidence.value) return []
  const {
    edge: { strength, probability, channel, stability, falseRate },
    overall
  } = evidence.value
  const always = [
    { label: 'Strength', text: fixed(strength), hint: HINTS.strength },
    { label: 'Probability', text: percent(probability), hint: HINTS.probability }
  ]
  if (!overall || stability === null || falseRate === null) return always
  const margin = 1.96 * overall.standardError
  return [
    ...always,
    { label: 'Answers to', text: channel === 'size' ? 'the size of the move' : 'the move', hint: HINTS.channel },
    {
      label: 'Effect, 95%',
      text: between([overall.effect - margin, overall.effect + margin]),
      hint: 'If the edge exists. Ĝ in the paper.'
    },
    {
      label: 'Evidence',
      text: `${fixed(overall.z, 1)} standard errors`,
      hint: "Given the follower's other leaders, and discounted by what decoys achieve."
    },
    { label: 'Stability', text: `${percent(stability, 0)} of seeds`, hint: HINTS.stability },
    {
      label: 'Discovered from',
      text: falseRate < 0.001 ? 'any rate' : `a rate of ${percent(falseRate)}`,
      hint: 'The lowest false discovery rate that admits it.'
    }
  ]
})
</script>

<template>
  <div class="row">
    <h2 class="grow">{{ describeEdge(edge) }}</h2>
    <NButton size="tiny" quaternary @click="$emit('close')">Close</NButton>
  </div>
  <AnswerView v-slot="{ value }" :answer="evidence">
    <div class="row wrap">
      <NTag size="small" :type="value.edge.discovered ? 'info' : 'default'">{{
        value.edge.discovered ? 'Discovered' : 'Not discovered'
      }}</NTag>
      <NTag v-if="value.edge.required" size="small">Required by the prior</NTag>
      <NTag v-if="value.edge.trend" size="small">{{ value.edge.trend }}</NTag>
      <NTag v-if="value.edge.real !== null" size="small" type="warning"
        >{{ value.edge.real ? 'True' : 'False' }} in the simulation</NTag
      >
    </div>
    <dl class="fields facts" aria-label="Evidence">
      <template v-for="{ label, text, hint } in facts" :key="label">
        <dt class="faint" :title="hint">{{ label }}</dt>
        <dd>{{ text }}</dd>
      </template>
    </dl>
    <NButton style="flex: none" @click="draft = draftFor(edge)">State a belief about this edge…</NButton>
    <h3>The raw returns, on training days</h3>
    <ChartView v-if="response" class="small" :option="response" title="Response to the leader" />
    <template v-if="overTime">
      <h3>Over rolling windows</h3>
      <ChartView class="small" :option="overTime" title="Effect over time" />
    </template>
  </AnswerView>
  <BeliefDialog
    v-if="draft"
    :draft="draft"
    :dataset="dataset"
    :stocks="graph.stocks"
    :lags="graph.lags"
    @close="draft = undefined"
  />
</template>

<style scoped>
.facts {
  margin: 0;
  row-gap: 1px;
}
dd {
  margin: 0;
}
.small {
  min-height: 190px;
}
</style>
