<script setup lang="ts">
import { useEventListener } from '@vueuse/core'
import { NButton } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import { beliefMatrix } from '@charts/beliefs'
import { matrixOrder } from '@charts/matrix'
import type { Dataset } from '@contract/datasets'
import type { Statement } from '@contract/priors'
import { counted, freeName, percent } from '@contract/wording'
import ComparisonView from '../graph/ComparisonView.vue'
import { falseRate } from '../graph/edge-figures'
import { call } from '../shared/bridge'
import ChartView from '../shared/ChartView.vue'
import { EDGE_COLUMNS, figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import TabBar from '../shared/TabBar.vue'
import { useActions, useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import BeliefDialog from './BeliefDialog.vue'
import { applyDraft, draftFor, stockGroup, usualStance, type Draft } from './drafts'
import { usePriorEditor } from './editor'
import PriorHistory from './PriorHistory.vue'
import PriorNetwork from './PriorNetwork.vue'
import PriorToolbar from './PriorToolbar.vue'
import StanceFields from './StanceFields.vue'

const USUAL_LAGS = 5
const HELP = {
  Network:
    'Drag from a leader to its follower to state this. Click an arrow to edit it, or a grey one to start from a learned edge.',
  Matrix: "Click a cell to state this of its row's stock leading its column's.",
  Table: 'Click a row to edit it.',
  History: 'Click a version to restore it.',
  'What changed': ''
}
const COLUMNS: Column<Statement>[] = [
  ...EDGE_COLUMNS,
  { title: 'Belief', value: ({ belief }) => belief },
  figure(
    'Confidence',
    ({ belief, confidence }) => (belief === 'present' || belief === 'absent' ? confidence : null),
    (share) => percent(share, 0),
    { width: 112 }
  ),
  { title: 'From', value: ({ from }) => from, width: 100 },
  { title: 'Note', value: ({ note }) => note, width: 200 }
]

const { dataset } = defineProps<{ dataset: Dataset }>()
const [workspace, editor, { attempt }] = [useWorkspace(), usePriorEditor(dataset.name), useActions()]
const [tab, stance, draft, training] = [
  ref<keyof typeof HELP>('Network'),
  ref(usualStance()),
  shallowRef<Draft>(),
  ref(false)
]
const reload = () => attempt(() => editor.open())
// The command line may have imported a version meanwhile.
useEventListener('focus', reload)
void reload()

const run = computed(() => (workspace.run?.status === 'trained' ? workspace.run : undefined))
const lags = computed(() => run.value?.settings.lags ?? USUAL_LAGS)
const coverage = useCall(
  'datasets.stocks',
  () => ({ dataset: dataset.name }),
  () => dataset.version
)
const overview = useCall('graphs.overview', () => run.value && { run: run.value.name, fdr: falseRate.value })
const stocks = computed(() => coverage.value?.filter(({ prices }) => prices) ?? [])
const learned = computed(() => overview.value?.edges.filter(({ discovered }) => discovered) ?? [])
const matrix = computed(() => beliefMatrix(stocks.value, editor.statements))
const tabs = computed(() =>
  (Object.keys(HELP) as (keyof typeof HELP)[]).filter((name) => name !== 'What changed' || run.value?.parent)
)
const shownTab = computed(() => (tabs.value.includes(tab.value) ? tab.value : 'Network'))

function state(source: string, target: string): void {
  const drawn = { sources: stockGroup(source), targets: stockGroup(target), stance: stance.value }
  void attempt(() => editor.edit((statements) => applyDraft(statements, drawn, stocks.value)))
}

function stateCell(column: number, row: number): void {
  const tickers = matrixOrder(stocks.value)
  state(tickers[row], tickers[column])
}

async function retrain(): Promise<void> {
  training.value = true
  await attempt(async () => {
    // Waits for edits that are still being saved.
    await editor.open()
    const request = { run: freeName(`with ${editor.name}`.slice(0, 90), workspace.allRuns), prior: editor.name }
    // The current run stays in view until the new one has results.
    workspace.runName = run.value?.name ?? request.run
    const job = await (run.value
      ? call('runs.retrain', { ...request, from: run.value.name })
      : call('runs.start', { ...request, dataset: dataset.name }))
    if (await workspace.succeeds(job)) [workspace.runName, tab.value] = [job.subject, 'What changed']
  })
  training.value = false
}
</script>

<template>
  <PriorToolbar :dataset="dataset.name">
    <NButton
      type="primary"
      :disabled="!editor.version"
      :loading="training"
      :title="run && `Starts from “${run.name}”`"
      @click="retrain"
      >{{ run ? 'Retrain' : 'Train' }} with this prior</NButton
    >
  </PriorToolbar>
  <div class="split">
    <section class="panel column grow">
      <TabBar :model-value="shownTab" :tabs="tabs" @update:model-value="tab = $event" />
      <template v-if="stocks.length">
        <PriorNetwork
          v-if="shownTab === 'Network'"
          :stocks="stocks"
          :statements="editor.statements"
          :learned="learned"
          @draw="state"
          @pick="draft = draftFor($event)"
        />
        <ChartView v-else-if="shownTab === 'Matrix'" :option="matrix" title="Prior matrix" @point="stateCell" />
        <DataTable
          v-else-if="shownTab === 'Table'"
          label="Statements"
          :rows="editor.statements"
          :columns="COLUMNS"
          empty="No statements yet. Every edge is unknown."
          @pick="draft = draftFor($event)"
        />
        <PriorHistory v-else-if="shownTab === 'History'" :dataset="dataset.name" />
        <ComparisonView v-else-if="run?.parent" :request="{ run: run.name, other: run.parent, fdr: falseRate }" />
      </template>
    </section>
    <aside v-if="shownTab !== 'What changed'" class="panel column" style="width: 290px; flex: none">
      <h2>{{ counted(editor.statements.length, 'statement') }}</h2>
      <StanceFields v-if="shownTab === 'Network' || shownTab === 'Matrix'" v-model="stance" :lags="lags" />
      <p class="faint">{{ HELP[shownTab] }}</p>
      <NButton @click="draft = { sources: null, targets: null, stance }">Add an edge or a rule…</NButton>
      <p class="faint">
        A rule covers many edges at once: sector to sector, or one stock to all. An edge that you do not mention is left
        to the data.
      </p>
    </aside>
  </div>
  <BeliefDialog
    v-if="draft"
    :draft="draft"
    :dataset="dataset.name"
    :stocks="stocks"
    :lags="lags"
    @close="draft = undefined"
  />
</template>
