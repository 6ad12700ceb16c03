<script setup lang="ts">
import { NButton, NDatePicker, NPopover } from 'naive-ui'
import { ref } from 'vue'
import TypedField from './TypedField.vue'
import { anyRefused, readDate } from './typed-values'

defineProps<{ label: string }>()
/** Null while the field is empty, and INVALID_DATE while its text is refused: see `anyRefused`. */
const model = defineModel<string | null>({ required: true })
const isOpen = ref(false)

function pick(date: string | null): void {
  model.value = date
  isOpen.value = false
}
</script>

<template>
  <TypedField v-model="model" :label="label" :read="readDate">
    <NPopover v-model:show="isOpen" trigger="click" placement="bottom-end" :show-arrow="false" style="padding: 0">
      <template #trigger><NButton text aria-label="Open the calendar">▾</NButton></template>
      <NDatePicker
        panel
        :actions="['clear']"
        :formatted-value="anyRefused(model) ? null : model"
        @update:formatted-value="pick"
      />
    </NPopover>
  </TypedField>
</template>
