<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Input } from '@contract/calls'
import type { Backtest, Position } from '@contract/results'
import { fixed, percent } from '@contract/wording'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useCall } from '../shared/use-call'

const { request, result } = defineProps<{ request: Input<'runs.backtest'>; result: Backtest }>()
const picked = ref<string>()
const date = computed(() => picked.value ?? result.dates[0])
const positions = useCall('runs.positions', () => ({ ...request, date: date.value }))
const days = computed(() => {
  const { dates, holdings, values } = result
  return dates.map((date, day) => ({
    date,
    held: holdings[day],
    value: values[day],
    change: values[day] / (values[day - 1] ?? 1) - 1 || 0
  }))
})

const DAYS: Column<(typeof days.value)[number]>[] = [
  { title: 'Day', value: ({ date }) => date, width: 100 },
  { title: 'Held', value: ({ held }) => held.join(', ') },
  figure(
    'Return',
    ({ change }) => change,
    (change) => percent(change, 2),
    { width: 84 }
  ),
  figure('Value', ({ value }) => value, fixed, { width: 84 })
]
const POSITIONS: Column<Position>[] = [
  { title: 'Ticker', value: ({ ticker }) => ticker },
  figure('Forecast', ({ probability }) => probability || null, percent),
  figure('Traded', ({ traded }) => traded, percent, { hint: 'As a share of the value. A sale is negative.' }),
  figure('At the close', ({ weight }) => weight, percent, {
    hint: 'As a share of the value. A short position is negative.',
    width: 110
  })
]
</script>

<template>
  <div class="split">
    <DataTable
      label="Holdings"
      :rows="days"
      :columns="DAYS"
      :chosen="(row) => row.date === date"
      @pick="picked = $event.date"
    />
    <DataTable
      :label="`Trades on ${date}`"
      :rows="positions.value ?? []"
      :columns="POSITIONS"
      empty="Nothing was held or traded"
    />
  </div>
</template>
