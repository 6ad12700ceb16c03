<script setup lang="ts">
import { NButton, NDropdown } from 'naive-ui'
import { computed } from 'vue'
import type { ExportRequest } from '@contract/exports'
import { useActions } from './use-call'

/** `choices` is by label: what to export, or a function that saves it. */
const { choices, label = 'Export' } = defineProps<{
  choices: Record<string, ExportRequest | (() => Promise<void>)>
  label?: string
}>()
const { exportFile } = useActions()
const options = computed(() => Object.keys(choices).map((key) => ({ label: key, key })))

function select(key: string): Promise<void> {
  const choice = choices[key]
  return typeof choice === 'function' ? choice() : exportFile(choice)
}
</script>

<template>
  <NDropdown trigger="click" :options="options" @select="select"
    ><NButton>{{ label }}</NButton></NDropdown
  >
</template>
