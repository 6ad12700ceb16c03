<script setup lang="ts">
import { isEqual } from 'es-toolkit'
import { NButton, NSelect } from 'naive-ui'
import { computed, shallowRef } from 'vue'
import type { StockCoverage } from '@contract/datasets'
import { describeFinding, FINDINGS, type Finding, type RepairRequest } from '@contract/health'
import { call } from '../shared/bridge'
import type { Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { stockChoices } from '../shared/options'
import { useActions, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const { dataset, findings, stocks } = defineProps<{ dataset: string; findings: Finding[]; stocks: StockCoverage[] }>()
const emit = defineEmits<{ show: [ticker: string] }>()
const workspace = useWorkspace()
const { attempt } = useActions()
const picked = shallowRef<Finding>()
const finding = computed(() => findings.find((each) => isEqual(each, picked.value)) ?? findings.at(0))
const alike = computed(() => findings.filter(({ kind }) => kind === finding.value?.kind).length)

const ACTIONS: Partial<Record<Finding['kind'], Record<string, string>>> = {
  splits: { adjust: 'Adjust earlier prices', keep: 'Keep as real' },
  badPrices: { skip: 'Skip the bad values', keep: 'Keep as real' },
  highBelowLow: { swap: 'Swap them', skip: 'Skip the row' },
  stale: { skip: 'Skip these days', keep: 'Keep as real' }
}
const COLUMNS: Column<Finding>[] = [
  { title: 'Finding', value: ({ kind }) => FINDINGS[kind].title, width: 180 },
  { title: 'Where', value: ({ ticker }) => ticker, width: 100 },
  { title: 'Date', value: ({ date }) => date, width: 100 },
  { title: 'What', value: ({ text }) => text }
]

const repairing = useExclusive((request: Omit<RepairRequest, 'dataset'>) =>
  attempt(async () => workspace.succeeds(await call('datasets.repair', { ...request, dataset })))
)
</script>

<template>
  <div class="split">
    <div class="panel column grow">
      <DataTable
        label="Findings"
        :rows="findings"
        :columns="COLUMNS"
        :chosen="(row) => row === finding"
        empty="Nothing looks wrong"
        @pick="picked = $event"
      />
    </div>
    <section v-if="finding" class="panel column scroll" style="width: 300px" aria-label="Repair">
      <h2>{{ FINDINGS[finding.kind].title }}</h2>
      <p>{{ describeFinding(finding) }}.</p>
      <p class="faint">{{ FINDINGS[finding.kind].meanwhile }}</p>
      <NSelect
        v-if="finding.kind === 'orphanNews'"
        aria-label="Stock that this name means"
        placeholder="This name means…"
        filterable
        :value="null"
        :disabled="repairing.busy"
        :options="stockChoices(stocks.filter(({ prices }) => prices))"
        @update:value="repairing.run({ map: { [finding.ticker]: $event } })"
      />
      <NButton v-else-if="finding.kind !== 'missingSession'" @click="emit('show', finding.ticker)"
        >Show its prices</NButton
      >
      <div v-for="(label, action) in ACTIONS[finding.kind]" :key="action" class="row">
        <NButton
          class="grow"
          :disabled="repairing.busy"
          @click="repairing.run({ [finding.kind]: action, ticker: finding.ticker, date: finding.date ?? undefined })"
          >{{ label }}</NButton
        >
        <NButton
          v-if="alike > 1"
          :disabled="repairing.busy"
          :aria-label="`${label}, all ${alike}`"
          @click="repairing.run({ [finding.kind]: action })"
          >All {{ alike }}</NButton
        >
      </div>
      <p v-if="finding.kind !== 'gap' && finding.kind !== 'missingSession'" class="faint">
        A repair makes a new version, which History can undo. Earlier runs keep the data that they saw.
      </p>
    </section>
  </div>
</template>
