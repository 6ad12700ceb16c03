<script setup lang="ts">
import { xor } from 'es-toolkit'
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import type { Run } from '@contract/runs'
import { counted, freeName } from '@contract/wording'
import { call } from '../shared/bridge'
import { useActions, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'
import { usePriorEditor } from './editor'

/** `run` is the trained run in view, and `tickers` all that have prices. */
const { dataset, run, tickers } = defineProps<{ dataset: string; run: Run | undefined; tickers: string[] }>()
const emit = defineEmits<{ trained: [] }>()
const workspace = useWorkspace()
const editor = usePriorEditor(dataset)
const { attempt } = useActions()

/** A run's weights are of no use for other stocks than its own. */
const parent = computed(() =>
  workspace.subset.length && xor(workspace.subset, run?.stocks ?? tickers).length ? undefined : run
)
const plan = computed(() => {
  if (parent.value)
    return `Continues “${parent.value.name}”, on its ${counted((parent.value.stocks ?? tickers).length, 'stock')}.`
  return `A new run, on ${workspace.subset.length ? `the ${counted(workspace.subset.length, 'ticked stock')}` : 'all stocks'}.`
})

async function train(): Promise<void> {
  // Waits for edits that are still being saved.
  await editor.open()
  const { allRuns, engine, subset } = workspace
  const request = { run: freeName(`with ${editor.name}`.slice(0, 90), allRuns), prior: editor.name, engine }
  // The current run stays in view until the new one has results.
  workspace.runName = run?.name ?? request.run
  const job = await (parent.value
    ? call('runs.retrain', { ...request, from: parent.value.name })
    : call('runs.start', { ...request, dataset, stocks: subset.length ? subset : undefined, preset: run?.preset }))
  if (!(await workspace.succeeds(job))) return
  workspace.runName = job.subject
  emit('trained')
}
const training = useExclusive(() => attempt(train))
</script>

<template>
  <small class="grow faint plan">{{ plan }}</small>
  <NButton
    type="primary"
    :disabled="!editor.version || !tickers.length"
    :loading="training.busy"
    @click="training.run()"
    >{{ parent ? 'Retrain' : 'Train' }} with this prior</NButton
  >
</template>

<style scoped>
.plan {
  font-size: 12px;
  line-height: 1.2;
  text-align: right;
}
</style>
