<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { computed } from 'vue'
import { STRATEGY_FACTS } from '@contract/strategies'
import NumberField from '../shared/NumberField.vue'
import { stockChoices } from '../shared/options'
import { useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import { usePortfolio } from './rules'

const { dataset } = defineProps<{ dataset: string }>()
const workspace = useWorkspace()
const portfolio = usePortfolio()
const stocks = useCall(
  'datasets.stocks',
  () => ({ dataset }),
  () => workspace.dataset?.version
)
const indices = computed(() =>
  stockChoices((stocks.value ?? []).filter(({ prices, kind }) => prices && kind !== 'rate'))
)

const STRATEGIES = Object.entries(STRATEGY_FACTS).map(([value, { label }]) => ({ label, value }))
const COUNT = { min: 1, whole: true }
const BASIS_POINTS = { min: 0, max: 1000, unit: 'bp' }
const numbers = computed(() => [
  { key: 'top' as const, label: 'Stocks held', limits: COUNT },
  ...(STRATEGY_FACTS[portfolio.form.strategy].usesSwaps
    ? [{ key: 'swaps' as const, label: 'Swaps', limits: COUNT }]
    : []),
  { key: 'costBps' as const, label: 'Cost', limits: BASIS_POINTS },
  { key: 'slippageBps' as const, label: 'Slippage', limits: BASIS_POINTS }
])
</script>

<template>
  <NSelect
    aria-label="Strategy"
    :value="portfolio.form.strategy"
    :options="STRATEGIES"
    style="width: 136px; flex: none"
    @update:value="portfolio.set('strategy', $event)"
  />
  <label v-for="{ key, label, limits } in numbers" :key="key" class="row number">
    <span class="name">{{ label }}</span>
    <NumberField
      :model-value="portfolio.form[key]"
      :label="label"
      v-bind="limits"
      :style="{ width: limits === COUNT ? '54px' : '76px' }"
      @update:model-value="portfolio.set(key, $event)"
    />
  </label>
  <NSelect
    aria-label="Compare with"
    placeholder="Against all stocks"
    :value="portfolio.form.index ?? null"
    :options="indices"
    :consistent-menu-width="false"
    filterable
    clearable
    style="width: 170px; min-width: 0"
    @update:value="portfolio.set('index', $event)"
  />
</template>

<style scoped>
.number {
  flex: none;
  align-items: baseline;
  gap: 6px;
}
.name {
  white-space: nowrap;
}
</style>
