<script setup lang="ts">
import { NInputNumber, NSelect } from 'naive-ui'
import { computed } from 'vue'
import type { BacktestRequest } from '@contract/results'
import { stockChoices } from '../shared/options'
import { useCall } from '../shared/use-call'

type Rules = Omit<BacktestRequest, 'run' | 'paper'>

const { dataset } = defineProps<{ dataset: string }>()
const rules = defineModel<Partial<Rules>>({ required: true })
const stocks = useCall('datasets.stocks', () => ({ dataset }))
const indices = computed(() => stockChoices((stocks.value ?? []).filter(({ prices }) => prices)))
const set = (key: keyof Rules, value: unknown) => (rules.value = { ...rules.value, [key]: value ?? undefined })

const STRATEGIES = [
  { label: 'Top stocks', value: 'top' },
  { label: 'Long and short', value: 'long-short' },
  { label: 'By probability', value: 'weighted' },
  { label: 'Low turnover', value: 'low-turnover' }
]
const numbers = computed(() => [
  { key: 'top' as const, label: 'Stocks held', min: 1, precision: 0 },
  ...(rules.value.strategy === 'low-turnover' ? [{ key: 'swaps' as const, label: 'Swaps', min: 1, precision: 0 }] : []),
  { key: 'costBps' as const, label: 'Cost, basis points', min: 0, max: 1000 },
  { key: 'slippageBps' as const, label: 'Slippage', min: 0, max: 1000 }
])
</script>

<template>
  <NSelect
    aria-label="Strategy"
    :value="rules.strategy"
    :options="STRATEGIES"
    style="width: 140px"
    @update:value="set('strategy', $event)"
  />
  <label v-for="{ key, label, ...limits } in numbers" :key="key" class="row" style="white-space: nowrap">
    {{ label }}
    <NInputNumber
      :value="rules[key] ?? null"
      v-bind="limits"
      :show-button="false"
      placeholder=""
      style="width: 56px"
      @update:value="set(key, $event)"
    />
  </label>
  <NSelect
    aria-label="Compare with"
    placeholder="Against every stock"
    :value="rules.index ?? null"
    :options="indices"
    :consistent-menu-width="false"
    filterable
    clearable
    style="width: 170px"
    @update:value="set('index', $event)"
  />
</template>
