<script setup lang="ts" generic="Value">
import { NAlert, NSpin } from 'naive-ui'
import type { Answer } from './use-call'

defineProps<{ answer: Answer<Value> }>()
defineSlots<{ default(props: { value: Value }): unknown }>()
</script>

<template>
  <NAlert v-if="answer.error" type="error" role="alert">{{ answer.error }}</NAlert>
  <div v-else-if="answer.value !== undefined" class="answer" :aria-busy="answer.outdated">
    <slot :value="answer.value" />
  </div>
  <NSpin v-else-if="answer.loading" class="grow" size="small" />
</template>

<style>
.answer {
  display: contents;
}
/* After a moment, so that a quick answer does not flicker. */
.answer[aria-busy='true'] > * {
  opacity: 0.45;
  transition: opacity 0.1s 0.25s;
}
</style>
