<script setup lang="ts">
import type { Dataset } from '@contract/datasets'
import { useCall } from '../shared/use-call'
import JournalTab from './JournalTab.vue'

/** The journal outlives its runs, so it is shown where there is no run to forecast with. */
const { dataset } = defineProps<{ dataset: Dataset }>()
const journal = useCall('forecasts.journal', () => ({ dataset: dataset.name }))
</script>

<template>
  <section v-if="journal.current?.length" class="panel column" style="flex: 2">
    <h2>Journal</h2>
    <JournalTab :dataset="dataset.name" :revision="dataset.version" />
  </section>
</template>
