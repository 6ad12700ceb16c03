<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import type { Dataset, Version } from '@contract/datasets'
import { grouped } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { call } from '../shared/bridge'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { useActions, useCall, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const { dataset } = defineProps<{ dataset: Dataset }>()
const workspace = useWorkspace()
const { confirm } = useActions()
const history = useCall(
  'datasets.history',
  () => ({ dataset: dataset.name }),
  () => dataset.version
)
const last = computed(() => history.current?.find(({ undoable }) => undoable))
const undoing = useExclusive(async (version: number) =>
  workspace.succeeds(await call('datasets.undo', { dataset: dataset.name, version }))
)

function undo({ version, change }: Version): void {
  const effect =
    'What it added or changed is taken back, with the answers that were given for it and the scores and corrections of its headlines. Runs keep the data that they saw.'
  confirm('Undo', `Undo version ${version}?`, `${change}. ${effect}`, () => undoing.run(version))
}

const COLUMNS: Column<Version>[] = [
  figure('Version', ({ version }) => version, String, { width: 80 }),
  {
    title: 'When',
    value: ({ createdAt }) => createdAt,
    text: ({ createdAt }) => new Date(createdAt).toLocaleString('sv'),
    width: 160
  },
  { title: 'Change', value: ({ change, undoneIn }) => (undoneIn ? `Undone: ${change}` : change) },
  figure('Stocks', ({ stocks }) => stocks, grouped, { width: 80 }),
  figure('Prices', ({ prices }) => prices, grouped, { width: 100 }),
  figure('Headlines', ({ news }) => news, grouped, { width: 100 })
]
</script>

<template>
  <section class="panel column grow">
    <div class="row">
      <p class="grow faint">Imports and repairs are undone one at a time, the last first.</p>
      <NButton v-if="last" :loading="undoing.busy" @click="undo(last)">Undo version {{ last.version }}</NButton>
    </div>
    <AnswerView v-slot="{ value }" :answer="history">
      <DataTable label="Versions" :rows="value" :columns="COLUMNS" :chosen="({ undoable }) => undoable" />
    </AnswerView>
  </section>
</template>
