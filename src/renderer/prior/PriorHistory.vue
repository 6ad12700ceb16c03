<script setup lang="ts">
import type { PriorVersion } from '@contract/priors'
import { grouped } from '@contract/wording'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useActions, useCall } from '../shared/use-call'
import { usePriorEditor } from './editor'

const { dataset } = defineProps<{ dataset: string }>()
const editor = usePriorEditor(dataset)
const { confirm } = useActions()
const history = useCall(
  'priors.history',
  () => editor.version > 0 && { dataset, prior: editor.name },
  () => editor.version
)

const COLUMNS: Column<PriorVersion>[] = [
  { title: 'Version', value: ({ version }) => version, width: 90 },
  {
    title: 'Saved',
    value: ({ createdAt }) => createdAt,
    text: ({ createdAt }) => new Date(createdAt).toLocaleString(),
    width: 180
  },
  { title: 'Change', value: ({ change }) => change },
  figure('Statements', ({ count }) => count, grouped, { width: 116 })
]

function offerToRestore({ version }: PriorVersion): void {
  if (version === editor.version) return
  confirm(
    'Restore',
    `Restore version ${version}?`,
    'It becomes the newest version. The ones in between stay in the history.',
    () => editor.restore(version)
  )
}
</script>

<template>
  <DataTable
    label="Versions"
    :rows="history.value ?? []"
    :columns="COLUMNS"
    empty="No edits yet"
    @pick="offerToRestore"
  />
</template>
