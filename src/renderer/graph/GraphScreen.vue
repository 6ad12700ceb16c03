<script setup lang="ts">
import { useLocalStorage } from '@vueuse/core'
import { NButton, NSelect, NSlider, NSwitch } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import { isInGraph, type Edge } from '@contract/graphs'
import type { Run } from '@contract/runs'
import { percent, period } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { call } from '../shared/bridge'
import { stockChoices } from '../shared/options'
import TabBar from '../shared/TabBar.vue'
import ExportMenu from '../shared/ExportMenu.vue'
import { useActions, useCall, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import CompareTab from './CompareTab.vue'
import { falseRate } from './edge-figures'
import EdgePanel from './EdgePanel.vue'
import EdgeTable from './EdgeTable.vue'
import HeatMapTab from './HeatMapTab.vue'
import HistoryTab from './HistoryTab.vue'
import LeadersTab from './LeadersTab.vue'
import NetworkTab from './NetworkTab.vue'
import StockPanel from './StockPanel.vue'

const TABS = ['Network', 'Heat map', 'Edges', 'Over time', 'Leaders', 'Compare'] as const
const RATES = [0.01, 0.05, 0.1, 0.2, 0.3, 0.5].map((value) => ({ value, label: percent(value, 0) }))

const { run } = defineProps<{ run: Run }>()
const tab = useLocalStorage<(typeof TABS)[number]>('graph tab', 'Network')
const withCandidates = ref(false)
const threshold = ref(0)
const focus = ref<string | null>(null)
const selected = shallowRef<Edge>()

const request = computed(() => ({ run: run.name, fdr: falseRate.value }))
const workspace = useWorkspace()
const lastWeighing = computed(
  () =>
    workspace.jobs.find(
      ({ kind, subject, status }) => kind === 'weigh' && subject === run.name && status === 'succeeded'
    )?.id
)
const overview = useCall(
  'graphs.overview',
  () => request.value,
  () => lastWeighing.value
)
const { attempt } = useActions()
const weighing = useExclusive(() =>
  attempt(async () => workspace.succeeds(await call('graphs.weigh', { run: run.name })))
)
const strongest = computed(
  () => overview.value?.edges.reduce((most, { strength }) => Math.max(most, Math.abs(strength)), 0) ?? 0
)
const edges = computed(() =>
  (overview.value?.edges ?? []).filter(
    (edge) =>
      (isInGraph(edge) || withCandidates.value) &&
      Math.abs(edge.strength) >= threshold.value * strongest.value &&
      (!focus.value || edge.source === focus.value || edge.target === focus.value)
  )
)
const isFiltered = computed(() => tab.value === 'Network' || tab.value === 'Edges')
/** In a small window, the tables of edges need its room until it has something to say of the user's choice. */
const hasSidePanel = computed(() =>
  tab.value === 'Edges' || tab.value === 'Over time' ? Boolean(selected.value ?? focus.value) : tab.value !== 'Compare'
)

function select({ source, target, lag }: Edge): void {
  selected.value = { source, target, lag }
}

function focusOn(ticker: string | null): void {
  focus.value = ticker
  selected.value = undefined
}
</script>

<template>
  <AnswerView v-slot="{ value: graph }" :answer="overview">
    <section class="panel row" aria-label="Summary">
      <p class="grow">
        <strong v-if="graph.discoveredEdges">{{ graph.verdict }}</strong>
        <template v-else>{{ graph.verdict }}</template>
        <span class="faint" style="display: block">
          Learned from {{ period(graph.range) }}.
          <template v-if="graph.truth"
            >{{ graph.truth.found }} of the simulation's {{ graph.truth.edges }} true edges are among them.</template
          >
        </span>
      </p>
      <NButton v-if="graph.awaitsWeighing" type="primary" :loading="weighing.busy" @click="weighing.run()"
        >Weigh the edges again</NButton
      >
      <span title="The share of discovered edges that may be false">False discovery rate</span>
      <NSelect
        v-model:value="falseRate"
        aria-label="False discovery rate"
        :options="RATES"
        style="width: 80px; flex: none"
      />
      <ExportMenu
        :choices="{
          'Every edge as CSV': { kind: 'graph', ...request },
          'Discovered edges as GraphML': { kind: 'graphml', ...request }
        }"
      />
    </section>

    <div :key="lastWeighing" class="split">
      <section class="panel column grow">
        <TabBar v-model="tab" :tabs="TABS" />
        <div v-if="isFiltered" class="row">
          <NSelect
            :value="focus"
            aria-label="Find a stock"
            placeholder="Find a stock"
            :options="stockChoices(graph.stocks)"
            :consistent-menu-width="false"
            filterable
            clearable
            style="width: 170px"
            @update:value="focusOn"
          />
          <label class="row" title="The best-scoring edges that were not discovered"
            ><NSwitch v-model:value="withCandidates" size="small" aria-label="Show candidates" /> Candidates too</label
          >
          <span class="grow" />
          <span>Strength from {{ (threshold * strongest).toFixed(3) }}</span>
          <NSlider
            v-model:value="threshold"
            aria-label="Least strength"
            :max="1"
            :step="0.01"
            :tooltip="false"
            style="width: 130px"
          />
        </div>
        <NetworkTab
          v-if="tab === 'Network'"
          :stocks="graph.stocks"
          :edges="edges"
          :focus="focus"
          @edge="select"
          @stock="focusOn"
        />
        <HeatMapTab v-else-if="tab === 'Heat map'" :request="request" :graph="graph" @edge="select" />
        <EdgeTable
          v-else-if="tab === 'Edges'"
          :edges="edges"
          :selected="selected"
          :simulated="run.simulated"
          @edge="select"
        />
        <HistoryTab v-else-if="tab === 'Over time'" :request="request" :selected="selected" @edge="select" />
        <LeadersTab v-else-if="tab === 'Leaders'" :request="request" @stock="focusOn" />
        <CompareTab v-else :request="request" :run="run" />
      </section>

      <aside v-if="hasSidePanel" class="panel column scroll" style="width: 330px; flex: none">
        <EdgePanel
          v-if="selected"
          :request="request"
          :edge="selected"
          :graph="graph"
          :dataset="run.dataset"
          @close="selected = undefined"
        />
        <StockPanel v-else :ticker="focus" :graph="graph" :with-candidates="withCandidates" @edge="select" />
      </aside>
    </div>
  </AnswerView>
</template>
