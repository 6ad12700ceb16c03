<script setup lang="ts">
import { computed } from 'vue'
import { coverageChart } from '@charts/prices'
import type { Dataset } from '@contract/datasets'
import { period } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import ChartView from '../shared/ChartView.vue'
import { useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const { dataset } = defineProps<{ dataset: Dataset }>()
const workspace = useWorkspace()
const coverage = useCall(
  'datasets.coverage',
  () => ({ dataset: dataset.name }),
  () => dataset.version
)
const usual = useCall(
  'datasets.split',
  () => ({ dataset: dataset.name }),
  () => dataset.version
)
const split = computed(() => workspace.run?.split ?? usual.value)
const chart = computed(() => coverage.value && coverageChart(coverage.value, split.value))
</script>

<template>
  <section class="panel column grow">
    <p v-if="split" class="faint">
      {{ workspace.run ? `“${workspace.run.name}” uses` : 'A new run would use' }} {{ period(split.train) }} to train,
      {{ period(split.valid) }} to validate and {{ period(split.test) }} to test.
    </p>
    <p v-else class="faint">{{ usual.error }}</p>
    <AnswerView :answer="coverage"><ChartView v-if="chart" :option="chart" title="Coverage" /></AnswerView>
  </section>
</template>
