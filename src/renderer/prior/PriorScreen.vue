<script setup lang="ts">
import { useEventListener } from '@vueuse/core'
import { NButton } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import { beliefMatrix } from '@charts/beliefs'
import { matrixOrder } from '@charts/matrix'
import type { Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import { EVENTUALLY, limitedStatements, statementsOn } from '@contract/precedence'
import type { Statement } from '@contract/priors'
import { counted } from '@contract/wording'
import ComparisonView from '../graph/ComparisonView.vue'
import { falseRate } from '../graph/edge-figures'
import ChartView from '../shared/ChartView.vue'
import { EDGE_COLUMNS, figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import TabBar from '../shared/TabBar.vue'
import { useActions, useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import BeliefDialog from './BeliefDialog.vue'
import { consequencesOf } from './consequences'
import {
  applyDraft,
  draftFor,
  inPercent,
  isGraded,
  isRefused,
  outcomeOf,
  stockGroup,
  usualStance,
  type Draft
} from './drafts'
import { usePriorEditor } from './editor'
import PriorHistory from './PriorHistory.vue'
import PriorNetwork from './PriorNetwork.vue'
import PriorToolbar from './PriorToolbar.vue'
import StanceFields from './StanceFields.vue'
import TrainButton from './TrainButton.vue'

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
    (row) => (isGraded(row) ? inPercent(row.confidence) : null),
    (share) => `${share}%`
  ),
  { title: 'From', value: ({ from }) => from, width: 90 },
  {
    title: 'Holds',
    value: (row) => limited.value.get(row)?.text ?? 'yes',
    hint: 'Where statements cover the same edge, a ban wins, then the latest date, then a single lag.'
  },
  { title: 'Note', value: ({ note }) => note, width: 200 }
]

const { dataset } = defineProps<{ dataset: Dataset }>()
const workspace = useWorkspace()
const editor = usePriorEditor(dataset.name)
const { attempt } = useActions()
const tab = ref<keyof typeof HELP>('Network')
const stance = ref(usualStance())
const draft = shallowRef<Draft>()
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
const limited = computed(() => limitedStatements(editor.statements))
const overruled = computed(() => [...limited.value.values()].filter((reach) => reach.overruled).length)
/** What prevails is drawn last, and so on top. */
const stacked = computed(() => statementsOn(editor.statements, EVENTUALLY))
const matrix = computed(() => beliefMatrix(stocks.value, editor.statements))
const tabs = computed(() =>
  (Object.keys(HELP) as (keyof typeof HELP)[]).filter((name) => name !== 'What changed' || run.value?.parent)
)
const shownTab = computed(() => (tabs.value.includes(tab.value) ? tab.value : 'Network'))

const state = (source: string, target: string) =>
  attempt(async () => {
    if (isRefused(stance.value)) throw new UserError('refused', 'Nothing was stated. Correct the field in red first.')
    const drawn = { sources: stockGroup(source), targets: stockGroup(target), stance: stance.value }
    const consequences = consequencesOf(outcomeOf(editor.statements, drawn, stocks.value))
    if (consequences.length && stance.value.belief !== 'unknown') draft.value = drawn
    else await editor.edit((statements) => applyDraft(statements, drawn, stocks.value))
  })

function stateCell(column: number, row: number): void {
  const tickers = matrixOrder(stocks.value)
  void state(tickers[row], tickers[column])
}
</script>

<template>
  <PriorToolbar :dataset="dataset.name">
    <TrainButton
      :dataset="dataset.name"
      :run="run"
      :tickers="stocks.map(({ ticker }) => ticker)"
      @trained="tab = 'What changed'"
    />
  </PriorToolbar>
  <div class="split">
    <section class="panel column grow">
      <TabBar :model-value="shownTab" :tabs="tabs" @update:model-value="tab = $event" />
      <template v-if="stocks.length">
        <PriorNetwork
          v-if="shownTab === 'Network'"
          :stocks="stocks"
          :statements="stacked"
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
    <aside v-if="shownTab !== 'What changed'" class="panel column scroll" style="width: 264px; flex: none">
      <h2>{{ counted(editor.statements.length, 'statement') }}</h2>
      <p class="faint">{{ editor.version ? `Saved as version ${editor.version}` : 'Saved as you go' }}</p>
      <p v-if="overruled">{{ counted(overruled, 'statement') }} overruled by a ban: see the Table.</p>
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
