<script setup lang="ts">
import type { Dataset } from '@contract/datasets'
import type { Run } from '@contract/runs'
import type { Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import EmptyState from '../shared/EmptyState.vue'
import { useWorkspace } from '../shared/workspace'
import RunDetail from './RunDetail.vue'
import TrainingForm from './TrainingForm.vue'

defineProps<{ dataset: Dataset }>()
const workspace = useWorkspace()
const COLUMNS: Column<Run>[] = [
  { title: 'Run', value: ({ name }) => name },
  { title: 'Status', value: ({ status }) => status, width: 96 }
]
</script>

<template>
  <div class="split">
    <div class="column" style="width: 300px; flex: none">
      <TrainingForm :dataset="dataset" />
      <div v-if="workspace.runs.length" class="panel column grow" style="min-height: 110px">
        <DataTable
          label="Runs"
          :rows="workspace.runs"
          :columns="COLUMNS"
          :chosen="({ id }) => id === workspace.run?.id"
          @pick="workspace.runName = $event.name"
        />
      </div>
    </div>
    <RunDetail v-if="workspace.run" :key="workspace.run.id" :run="workspace.run" />
    <EmptyState
      v-else
      title="No model yet"
      text="Press Start training. The default settings suit most markets, and take seconds for up to a hundred stocks."
    />
  </div>
</template>
