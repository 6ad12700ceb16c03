<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed, ref } from 'vue'
import { drawdownChart, monthlyChart, portfolioChart } from '@charts/portfolio'
import type { Backtest, Performance } from '@contract/results'
import type { Run } from '@contract/runs'
import { between, fixed, percent } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import ChartView from '../shared/ChartView.vue'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import StatFigure from '../shared/StatFigure.vue'
import TabBar from '../shared/TabBar.vue'
import { useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import PositionsTab from './PositionsTab.vue'
import { usePortfolio, useSaveReport } from './rules'
import StrategyForm from './StrategyForm.vue'

const TABS = ['Value', 'Drawdown', 'Months', 'Holdings and trades'] as const

const { run } = defineProps<{ run: Run }>()
const portfolio = usePortfolio()
const saveReport = useSaveReport()
const workspace = useWorkspace()
const tab = ref<(typeof TABS)[number]>('Value')
const request = computed(() => portfolio.rules && { ...portfolio.rules, run: run.name })
// An index is read from the newest data.
const revision = () => portfolio.rules?.index && workspace.dataset?.version
const realistic = useCall('runs.backtest', () => request.value, revision)
const paper = useCall(
  'runs.backtest',
  () => request.value && { ...request.value, paper: true, costBps: 0, slippageBps: 0 },
  revision
)
const looks = useCall(
  'runs.looks',
  () => realistic.value && { run: run.name },
  () => realistic.value?.method
)
const chart = computed(() => {
  if (!realistic.value || !paper.value) return undefined
  return (tab.value === 'Drawdown' ? drawdownChart : tab.value === 'Months' ? monthlyChart : portfolioChart)(
    realistic.value,
    paper.value
  )
})

const sharpeOf = ({ annualSharpe, annualSharpeInterval }: Performance) =>
  `Sharpe ${fixed(annualSharpe, 1)} (${between(annualSharpeInterval, (end) => fixed(end, 1))})`
const figures = computed(() => [
  { label: 'As it could be traded', result: realistic.value, hint: realistic.value?.method },
  { label: "The paper's convention", result: paper.value, hint: paper.value?.method },
  { label: realistic.value?.market.name ?? '', result: realistic.value?.market, hint: 'At no cost.' }
])
const MONTHS: Column<Backtest['months'][number]>[] = [
  { title: 'Month', value: ({ month }) => month },
  figure('Portfolio', ({ portfolio }) => portfolio, percent),
  figure('Market', ({ market }) => market, percent)
]
</script>

<template>
  <div class="row" style="align-items: flex-start">
    <StrategyForm :dataset="run.dataset" />
    <span class="grow" />
    <NButton :disabled="!request" @click="saveReport(run)">Save report</NButton>
  </div>
  <p v-if="!request" class="panel faint">Correct the red field to see the portfolio.</p>
  <AnswerView v-else v-slot="{ value }" :answer="realistic">
    <section class="panel column" style="flex: none">
      <div class="row">
        <template v-for="{ label, result, hint } in figures" :key="label">
          <StatFigure
            v-if="result"
            :label="label"
            :hint="`The final value from a start of 1 (APV, eq. 17), and the yearly Sharpe ratio with its 95% interval; the daily one is ${fixed(result.sharpe)}. ${hint}`"
            :value="fixed(result.apv)"
            :detail="sharpeOf(result)"
          />
        </template>
        <StatFigure
          label="Random picks beaten"
          :value="percent(value.random.beaten, 0)"
          :detail="`Deepest fall ${percent(-value.maxDrawdown)}`"
          :hint="`Of ${value.random.count} portfolios that trade as often, on the wrong stocks. A tie counts as half.`"
        />
        <StatFigure
          label="Breaks even at"
          :value="value.breakEvenBps === null ? 'No cost' : `${fixed(value.breakEvenBps, 1)} bp`"
          :detail="`Turns over ${percent(value.turnover, 0)} a day`"
          hint="The cost of a trade at which it would end where it began."
        />
      </div>
      <p class="faint">
        {{ value.method }} The paper buys at the very close that the forecast is made from, at no cost, which no one can
        do.
        {{ [looks.value, ...value.warnings, ...run.warnings].join(' ') }}
      </p>
    </section>
    <section class="panel column grow">
      <TabBar v-model="tab" :tabs="TABS" />
      <PositionsTab v-if="tab === 'Holdings and trades'" :request="request" :result="value" />
      <div v-else class="split">
        <ChartView
          v-if="chart"
          :key="tab"
          :option="chart"
          :title="`Portfolio ${tab.toLowerCase()}`"
          style="flex: 2.4"
        />
        <DataTable v-if="tab === 'Months'" label="Monthly returns" :rows="value.months" :columns="MONTHS" />
      </div>
    </section>
  </AnswerView>
</template>
