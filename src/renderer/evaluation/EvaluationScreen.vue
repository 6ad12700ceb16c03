<script setup lang="ts">
import { computed, ref } from 'vue'
import { calibrationChart, monthlyAccuracyChart } from '@charts/evaluation'
import type { Slice } from '@contract/results'
import type { Run } from '@contract/runs'
import { between, fixed, grouped, percent } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import ChartView from '../shared/ChartView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import ScoreFigures from '../shared/ScoreFigures.vue'
import TabBar from '../shared/TabBar.vue'
import { useCall } from '../shared/use-call'

const TABS = ['Charts', 'By stock', 'By month'] as const

const { run } = defineProps<{ run: Run }>()
const tab = ref<(typeof TABS)[number]>('Charts')
const evaluation = useCall('runs.evaluate', () => ({ run: run.name }))
const looks = useCall('runs.looks', () => evaluation.value && { run: run.name })
const breakdown = useCall('runs.breakdown', () => ({ run: run.name }))
const charts = computed(
  () =>
    breakdown.value && {
      calibration: calibrationChart(breakdown.value.calibration),
      months: monthlyAccuracyChart(breakdown.value.months)
    }
)

const columns = computed((): Column<Slice>[] => [
  { title: tab.value === 'By stock' ? 'Stock' : 'Month', value: ({ name }) => name },
  figure('Moves', ({ count }) => count, grouped),
  figure('Accuracy', ({ accuracy }) => accuracy, percent),
  {
    title: '95%',
    value: ({ accuracyInterval }) => between(accuracyInterval, percent),
    numeric: true,
    width: 150,
    hint: 'Of many stocks or months, one in twenty falls outside by chance.'
  },
  figure('Always rise', ({ riseShare }) => riseShare, percent),
  figure('As yesterday', ({ sameAsYesterday }) => sameAsYesterday, percent),
  figure('MCC', ({ mcc }) => mcc, fixed),
  figure(
    'Log loss',
    ({ logLoss }) => logLoss,
    (loss) => fixed(loss, 4)
  ),
  ...(tab.value === 'By month' ? [figure<Slice>('Rank corr.', ({ rankCorrelation }) => rankCorrelation, fixed)] : [])
])
</script>

<template>
  <AnswerView v-slot="{ value }" :answer="evaluation">
    <section class="panel column" style="flex: none">
      <ScoreFigures title="Test days" :scores="value.test" />
      <p>
        <strong>{{ value.verdict }}</strong>
        <span class="faint">
          {{ ' ' }}{{ looks.value }}
          <template v-if="value.testWithoutBand"
            >As in the benchmark, moves from −0.5% to +0.55% are left out; with them, accuracy is
            {{ percent(value.testWithoutBand.accuracy) }}.</template
          >
          {{ value.warnings.join(' ') }}
        </span>
      </p>
    </section>
    <section class="panel column grow">
      <TabBar v-model="tab" :tabs="TABS" />
      <AnswerView v-slot="{ value: slices }" :answer="breakdown">
        <div v-if="charts && tab === 'Charts'" class="split">
          <ChartView :option="charts.calibration" title="Calibration" />
          <ChartView :option="charts.months" title="Accuracy by month" />
        </div>
        <DataTable
          v-else
          :label="`Scores ${tab.toLowerCase()}`"
          :rows="tab === 'By stock' ? slices.stocks : slices.months"
          :columns="columns"
        />
      </AnswerView>
    </section>
  </AnswerView>
</template>
