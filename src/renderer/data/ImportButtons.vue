<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import { call } from '../shared/bridge'
import { useActions, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import { openImport } from './import-dialog'

defineProps<{ first?: boolean }>()
const workspace = useWorkspace()
const { attempt } = useActions()
const hasSample = computed(() => workspace.datasets.some(({ simulated }) => simulated))
const creating = useExclusive(() =>
  attempt(async () => {
    const job = await call('datasets.createSample')
    if (await workspace.succeeds(job)) workspace.datasetName = job.subject
  })
)
</script>

<template>
  <NButton
    v-if="!hasSample"
    :type="first ? 'primary' : 'default'"
    :size="first ? 'large' : 'medium'"
    :loading="creating.busy"
    @click="creating.run()"
    >Try the sample market</NButton
  >
  <NButton :size="first ? 'large' : 'medium'" @click="openImport()">Import my data</NButton>
</template>
