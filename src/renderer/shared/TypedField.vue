<script setup lang="ts" generic="Value extends string | number">
import { NInput } from 'naive-ui'
import { computed, ref, useTemplateRef, watch, watchPostEffect } from 'vue'
import { anyRefused, type Reading } from './typed-values'

/** What NumberField and DateField share: the model is always the reading of the text on screen. */
const {
  read,
  label,
  placeholder = '',
  disabled
} = defineProps<{ read: (text: string) => Reading<Value>; label: string; placeholder?: string; disabled?: boolean }>()
const model = defineModel<Value | null>({ required: true })

const written = (value: Value | null) => (value === null || anyRefused(value) ? '' : String(value))
const text = ref(written(model.value))
const reading = computed(() => read(text.value))
const problem = computed(() => (disabled ? undefined : reading.value.problem))
const isInStep = () => Object.is(reading.value.value, model.value)

watch(model, (value) => {
  if (!isInStep()) text.value = written(value)
})
watch(
  () => reading.value.value,
  (value) => {
    if (!isInStep()) model.value = value
  },
  { immediate: true }
)

function showAsRead(): void {
  if (!reading.value.problem) text.value = written(reading.value.value)
}

// A form does not submit while one of its inputs is invalid.
const input = useTemplateRef('input')
watchPostEffect(() => input.value?.inputElRef?.setCustomValidity(problem.value ?? ''))
</script>

<template>
  <span class="field">
    <NInput
      ref="input"
      v-model:value="text"
      :placeholder="placeholder"
      :disabled="disabled"
      :status="problem ? 'error' : undefined"
      :input-props="{ 'aria-label': label, 'aria-invalid': Boolean(problem) }"
      @blur="showAsRead"
    >
      <template #suffix><slot /></template>
    </NInput>
    <small v-if="problem" class="problem" aria-live="polite">{{ problem }}</small>
  </span>
</template>

<style scoped>
.field {
  display: inline-flex;
  flex-direction: column;
  min-width: 0;
}
.problem {
  color: light-dark(#b3261e, #f2a19b);
  font-size: 12px;
  line-height: 1.3;
}
</style>
