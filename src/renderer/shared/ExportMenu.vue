<script setup lang="ts">
import { NButton, NDropdown } from 'naive-ui'
import type { ExportRequest } from '@contract/exports'
import { useActions } from './use-call'

/** `choices` is by label. */
const { choices } = defineProps<{ choices: Record<string, ExportRequest> }>()
const { exportFile } = useActions()
const options = Object.keys(choices).map((label) => ({ label, key: label }))
const select = (label: string) => exportFile(choices[label])
</script>

<template>
  <NDropdown trigger="click" :options="options" @select="select"><NButton>Export</NButton></NDropdown>
</template>
