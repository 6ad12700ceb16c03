<script setup lang="ts">
import { NButton, NDropdown } from 'naive-ui'
import { computed } from 'vue'
import type { ExportRequest } from '@contract/exports'
import { useActions } from './use-call'

/** `choices` is by label. */
const { choices, label = 'Export' } = defineProps<{ choices: Record<string, ExportRequest>; label?: string }>()
const { exportFile } = useActions()
const options = computed(() => Object.keys(choices).map((key) => ({ label: key, key })))
const select = (key: string) => exportFile(choices[key])
</script>

<template>
  <NDropdown trigger="click" :options="options" @select="select"
    ><NButton>{{ label }}</NButton></NDropdown
  >
</template>
