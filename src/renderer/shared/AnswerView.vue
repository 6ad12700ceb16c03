<script setup lang="ts" generic="Value">
import { NAlert, NSpin } from 'naive-ui'
import type { Answer } from './use-call'

defineProps<{ answer: Answer<Value> }>()
defineSlots<{ default(props: { value: Value }): unknown }>()
</script>

<template>
  <NAlert v-if="answer.error" type="error" role="alert">{{ answer.error }}</NAlert>
  <slot v-else-if="answer.value !== undefined" :value="answer.value" />
  <NSpin v-else-if="answer.loading" class="grow" size="small" />
</template>
