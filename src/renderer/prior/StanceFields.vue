<script setup lang="ts">
import { NInput, NSelect } from 'naive-ui'
import DateField from '../shared/DateField.vue'
import NumberField from '../shared/NumberField.vue'
import { lagChoices } from '../shared/options'
import { inPercent, isGraded, type Stance } from './drafts'

defineProps<{ lags: number }>()
const stance = defineModel<Stance>({ required: true })

/** A file may have stated more than can be typed. */
const mostSure = Math.max(99.9, inPercent(stance.value.confidence) || 0)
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

const setConfidence = (typed: number | null) => set({ confidence: Number(((typed ?? NaN) / 100).toPrecision(12)) })
</script>

<template>
  <div class="fields">
    <span title="An entry of G^p, eq. 4">Edge is</span>
    <NSelect :value="stance.belief" aria-label="Belief" :options="BELIEFS" @update:value="set({ belief: $event })" />
    <span>Leads by</span>
    <NSelect
      :value="stance.lag ?? 0"
      aria-label="Lag"
      :options="lagChoices(Math.max(lags, stance.lag ?? 0), 'Any lag')"
      @update:value="set({ lag: $event || null })"
    />
    <label title="The data can overrule a belief, but not a required or forbidden edge. Weighted by λd in eq. 4.">
      Confidence
      <NumberField
        :model-value="inPercent(stance.confidence)"
        label="Confidence"
        unit="%"
        :min="50"
        :max="mostSure"
        :disabled="!isGraded(stance)"
        @update:model-value="setConfidence"
      />
    </label>
    <label
      >Holds from
      <DateField
        :model-value="stance.from"
        label="Holds from"
        placeholder="Always"
        @update:model-value="set({ from: $event })"
    /></label>
    <label
      >Note <NInput :value="stance.note" placeholder="Why you think so" @update:value="set({ note: $event })"
    /></label>
  </div>
</template>
