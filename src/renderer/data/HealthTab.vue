<script setup lang="ts">
import { NButton, NSelect } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import type { StockCoverage } from '@contract/datasets'
import { describeFinding, FINDINGS, type Finding, type RepairRequest } from '@contract/health'
import { call } from '../shared/bridge'
import type { Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { stockChoices } from '../shared/options'
import { useActions } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const { dataset, findings, stocks } = defineProps<{ dataset: string; findings: Finding[]; stocks: StockCoverage[] }>()
const emit = defineEmits<{ show: [ticker: string] }>()
const [workspace, { attempt }, picked, busy] = [useWorkspace(), useActions(), shallowRef<Finding>(), ref(false)]
const finding = computed(() => findings.find((each) => each === picked.value) ?? findings.at(0))
const alike = computed(() => findings.filter(({ kind }) => kind === finding.value?.kind).length)

const ACTIONS: Partial<Record<Finding['kind'], Record<string, string>>> = {
  splits: { adjust: 'Adjust earlier prices', keep: 'Keep as real' },
  highBelowLow: { swap: 'Swap them', skip: 'Skip the row' },
  stale: { skip: 'Skip these days', keep: 'Keep as real' }
}
const COLUMNS: Column<Finding>[] = [
  { title: 'Finding', value: ({ kind }) => FINDINGS[kind].title, width: 180 },
  { title: 'Ticker', value: ({ ticker }) => ticker, width: 100 },
  { title: 'Date', value: ({ date }) => date, width: 100 },
  { title: 'The stock', value: ({ text }) => text }
]

async function repair(request: Omit<RepairRequest, 'dataset'>): Promise<void> {
  busy.value = true
  await attempt(async () => workspace.succeeds(await call('datasets.repair', { ...request, dataset })))
  busy.value = false
}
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
        :disabled="busy"
        :options="stockChoices(stocks.filter(({ prices }) => prices))"
        @update:value="repair({ map: { [finding.ticker]: $event } })"
      />
      <NButton v-else @click="emit('show', finding.ticker)">Show its prices</NButton>
      <div v-for="(label, action) in ACTIONS[finding.kind]" :key="action" class="row">
        <NButton
          class="grow"
          :disabled="busy"
          @click="repair({ [finding.kind]: action, ticker: finding.ticker, date: finding.date ?? undefined })"
          >{{ label }}</NButton
        >
        <NButton
          v-if="alike > 1"
          :disabled="busy"
          :aria-label="`${label}, all ${alike}`"
          @click="repair({ [finding.kind]: action })"
          >All {{ alike }}</NButton
        >
      </div>
      <p v-if="finding.kind !== 'gap'" class="faint">
        A repair makes a new version. Earlier runs keep the data that they saw.
      </p>
    </section>
  </div>
</template>
