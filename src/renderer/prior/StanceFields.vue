<script setup lang="ts">
import { NDatePicker, NInput, NInputNumber, NSelect } from 'naive-ui'
import { DEFAULT_CONFIDENCE } from '@contract/priors'
import { lagChoices } from '../shared/options'
import type { Stance } from './drafts'

defineProps<{ lags: number }>()
const stance = defineModel<Stance>({ required: true })

const BELIEFS = [
  { value: 'present', label: 'Believed present' },
  { value: 'absent', label: 'Believed absent' },
  { value: 'required', label: 'Required' },
  { value: 'forbidden', label: 'Forbidden' },
  { value: 'unknown', label: 'Unknown (erase)' }
]

function set(change: Partial<Stance>): void {
  stance.value = { ...stance.value, ...change }
}
</script>

<template>
  <div class="fields">
    <span title="An entry of G^p, eq. 4">Edge is</span>
    <NSelect :value="stance.belief" aria-label="Belief" :options="BELIEFS" @update:value="set({ belief: $event })" />
    <span>Leads by</span>
    <NSelect
      :value="stance.lag ?? 0"
      aria-label="Lag"
      :options="lagChoices(lags, 'Any lag')"
      @update:value="set({ lag: $event || null })"
    />
    <label title="The data can overrule a belief, but not a required or forbidden edge. Weighted by λd in eq. 4.">
      Confidence
      <NInputNumber
        :value="Math.round(1000 * stance.confidence) / 10"
        :min="50"
        :max="99.9"
        :step="5"
        :disabled="stance.belief !== 'present' && stance.belief !== 'absent'"
        @update:value="set({ confidence: $event ? $event / 100 : DEFAULT_CONFIDENCE })"
      >
        <template #suffix>%</template>
      </NInputNumber>
    </label>
    <label
      >Holds from
      <NDatePicker
        :formatted-value="stance.from"
        placeholder="Always"
        clearable
        @update:formatted-value="set({ from: $event })"
    /></label>
    <label
      >Note <NInput :value="stance.note" placeholder="Why you think so" @update:value="set({ note: $event })"
    /></label>
  </div>
</template>
