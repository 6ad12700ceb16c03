<script setup lang="ts">
import TypedField from './TypedField.vue'
import { readNumber, type NumberLimits } from './typed-values'

const limits = defineProps<NumberLimits & { label: string }>()
/** NaN while the text is refused: see `anyRefused`. */
const model = defineModel<number | null>({ required: true })
</script>

<template>
  <TypedField v-model="model" :label="label" :read="(text) => readNumber(text, limits)">{{ unit }}</TypedField>
</template>
