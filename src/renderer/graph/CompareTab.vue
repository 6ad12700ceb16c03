<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { computed, ref } from 'vue'
import type { GraphRequest } from '@contract/graphs'
import type { Run } from '@contract/runs'
import { nameChoices } from '../shared/options'
import { useWorkspace } from '../shared/workspace'
import ComparisonView from './ComparisonView.vue'

const { run } = defineProps<{ request: GraphRequest; run: Run }>()
const workspace = useWorkspace()
const others = computed(() => workspace.allRuns.filter(({ id, status }) => id !== run.id && status === 'trained'))
const other = ref(run.parent ?? others.value.find(({ dataset }) => dataset === run.dataset)?.name ?? null)
</script>

<template>
  <div class="row">
    <span>What changed since</span>
    <NSelect
      v-model:value="other"
      aria-label="Run to compare with"
      :options="nameChoices(others)"
      placeholder="Choose a run"
      style="width: 220px"
    />
    <span v-if="!others.length" class="faint"
      >Train a second run, or retrain this one with a prior, to compare the two.</span
    >
  </div>
  <ComparisonView v-if="other" :request="{ ...request, other }" />
</template>
