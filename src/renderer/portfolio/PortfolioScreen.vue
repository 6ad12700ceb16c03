<script setup lang="ts">
import { NButton, NInputNumber } from 'naive-ui'
import { computed, ref } from 'vue'
import { portfolioChart } from '@charts/portfolio'
import type { Run } from '@contract/runs'
import { between, fixed, percent, period } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import ChartView from '../shared/ChartView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import StatFigure from '../shared/StatFigure.vue'
import { useActions, useCall } from '../shared/use-call'

const { run } = defineProps<{ run: Run }>()
const { exportFile } = useActions()
const [top, costBps] = [ref<number | null>(3), ref<number | null>(10)]
const realistic = useCall('runs.backtest', () => ({
  run: run.name,
  top: top.value ?? undefined,
  costBps: costBps.value ?? undefined
}))
const paper = useCall('runs.backtest', () => ({ run: run.name, top: top.value ?? undefined, paper: true }))
const chart = computed(() => realistic.value && paper.value && portfolioChart(realistic.value, paper.value))

const figures = computed(() => [
  { label: 'As it could be traded', result: realistic.value, hint: realistic.value?.method },
  { label: "The paper's convention", result: paper.value, hint: paper.value?.method },
  { label: 'Every stock', result: realistic.value?.market, hint: 'Equal weights each day, at no cost.' }
])
const days = computed(() => {
  const { dates = [], holdings = [], values = [] } = realistic.value ?? {}
  return dates.map((date, day) => ({
    date,
    held: holdings[day].join(', '),
    change: values[day] / (values[day - 1] ?? 1) - 1
  }))
})
const COLUMNS: Column<(typeof days.value)[number]>[] = [
  { title: 'Day', value: ({ date }) => date, width: 100 },
  { title: 'Held', value: ({ held }) => held },
  figure(
    'Return',
    ({ change }) => change,
    (change) => percent(change, 2),
    { width: 84 }
  )
]
</script>

<template>
  <div class="row">
    <label class="row"
      >Stocks held <NInputNumber v-model:value="top" :min="1" :precision="0" style="width: 90px"
    /></label>
    <label class="row"
      >Cost, basis points <NInputNumber v-model:value="costBps" :min="0" :max="1000" style="width: 90px"
    /></label>
    <span class="grow faint">Test days, {{ period(run.split.test) }}</span>
    <NButton @click="exportFile({ kind: 'report', run: run.name })">Save report</NButton>
  </div>
  <AnswerView v-slot="{ value }" :answer="realistic">
    <section class="panel column" style="flex: none">
      <div class="row">
        <template v-for="{ label, result, hint } in figures" :key="label">
          <StatFigure
            v-if="result"
            :label="label"
            :hint="`APV, eq. 17. ${hint}`"
            :value="`Value ${fixed(result.apv)}`"
            :detail="`Daily Sharpe ${fixed(result.sharpe, 2)} (95%: ${between(result.sharpeInterval, (end) => fixed(end, 2))})`"
          />
        </template>
      </div>
      <p class="faint">
        {{ value.method }} The paper buys at the very close that the forecast is made from, at no cost, which no one can
        do. {{ run.warnings.join(' ') }}
      </p>
    </section>
    <div class="split">
      <div class="panel column grow"><ChartView v-if="chart" :option="chart" title="Portfolio value" /></div>
      <div class="panel column" style="width: 370px">
        <DataTable label="Holdings" :rows="days" :columns="COLUMNS" />
      </div>
    </div>
  </AnswerView>
</template>
