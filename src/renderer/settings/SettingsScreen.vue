<script setup lang="ts">
import { NButton, NRadio, NRadioGroup, useMessage } from 'naive-ui'
import { computed } from 'vue'
import { counted } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import { call } from '../shared/bridge'
import { useActions, useCall } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const workspace = useWorkspace()
const message = useMessage()
const { attempt, confirm } = useActions()
const devices = useCall('engines.list', () => ({}))
const about = useCall('workspace.about', () => ({}))
const NAMES = { cpu: 'CPU', webgpu: 'WebGPU', tensorflow: 'TensorFlow' }
const runsOf = computed(() => Map.groupBy(workspace.allRuns, ({ dataset }) => dataset))

const inChosenFolder = (action: (folder: string) => Promise<void>) =>
  attempt(async () => {
    const folder = (await call('files.choose', 'folder')).at(0)
    if (folder) await action(folder)
  })

const backUp = () =>
  inChosenFolder(async (folder) => {
    const job = await call('workspace.backUp', { folder })
    if (!(await workspace.succeeds(job))) return
    // Further notes name runs that are not whole, and are announced as warnings.
    const isWhole = workspace.jobs.find(({ id }) => id === job.id)?.notes.length === 1
    if (isWhole) message.success(`Backed up to ${job.subject}`)
  })
const KEPT = "What is here now is kept in the workspace's backups folder."
const restore = () =>
  inChosenFolder(async (folder) => {
    const damaged = await call('workspace.checkBackup', { folder })
    const effect = `The app restarts with what is in ${folder}.`
    confirm('Restore', 'Restore this backup?', [effect, KEPT, ...damaged].join(' '), () =>
      call('workspace.restore', { folder })
    )
  })
const downgrade = (format: number) =>
  attempt(async () => {
    const damaged = await call('workspace.checkFormat', { format })
    const effect = 'The workspace returns to how the older CausalStock left it, and this one closes.'
    confirm('Go back', `Go back to format ${format}?`, [effect, KEPT, ...damaged].join(' '), () =>
      call('workspace.downgrade', { format })
    )
  })
const move = () =>
  inChosenFolder(async (folder) => {
    await call('workspace.checkMove', { folder })
    confirm('Move', 'Move the workspace?', `The app closes, moves it into ${folder}, and opens again.`, () =>
      call('workspace.move', { folder })
    )
  })
const remove = (dataset: string) =>
  confirm(
    'Delete',
    `Delete “${dataset}”?`,
    `Its prices, news, scores, priors, journal and ${counted(runsOf.value.get(dataset)?.length ?? 0, 'run')} are removed for good. The files that you imported stay.`,
    async () => workspace.succeeds(await call('datasets.delete', { dataset }))
  )
</script>

<template>
  <div class="column scroll">
    <section class="panel column" style="flex: none">
      <h2>Engine for new runs</h2>
      <AnswerView v-slot="{ value }" :answer="devices">
        <NRadioGroup
          v-model:value="workspace.engine"
          name="engine"
          class="column"
          style="display: flex"
          role="radiogroup"
          aria-label="Engine"
        >
          <NRadio value="auto"
            ><span class="engine">Automatic</span>
            <span class="faint"
              >The fastest that works, by a short trial. Small models always use the CPU.</span
            ></NRadio
          >
          <NRadio v-for="{ engine, available, device } in value" :key="engine" :value="engine" :disabled="!available">
            <span class="engine">{{ NAMES[engine] }}</span>
            <span class="faint">{{ available ? device : `Not available. ${device}` }}</span>
          </NRadio>
        </NRadioGroup>
      </AnswerView>
    </section>
    <section class="panel column" style="flex: none">
      <h2>Workspace</h2>
      <p class="faint">
        Everything is kept in {{ about.value?.folder }}. A backup holds all of it but downloaded models.
      </p>
      <div class="row">
        <NButton @click="backUp">Back up…</NButton>
        <NButton @click="restore">Restore…</NButton>
        <NButton @click="move">Move…</NButton>
      </div>
      <div v-for="format in about.value?.olderFormats" :key="format" class="row">
        <NButton @click="downgrade(format)">Go back to format {{ format }}…</NButton>
        <span class="faint">For an older CausalStock, from the copy made before this workspace was updated.</span>
      </div>
    </section>
    <section v-if="workspace.datasets.length" class="panel column" style="flex: none">
      <h2>Data sets</h2>
      <div v-for="{ name, stocks, news } in workspace.datasets" :key="name" class="row">
        <NButton size="small" :aria-label="`Delete ${name}`" @click="remove(name)">Delete</NButton>
        <span class="clipped">{{ name }}</span>
        <span class="faint"
          >{{ counted(stocks, 'stock') }}, {{ counted(news, 'headline') }},
          {{ counted(runsOf.get(name)?.length ?? 0, 'run') }}</span
        >
      </div>
    </section>
    <p class="faint">
      CausalStock {{ about.value?.version }}. It uses the network only for a download or an endpoint that you ask for.
    </p>
  </div>
</template>

<style scoped>
.engine {
  display: inline-block;
  width: 90px;
}
</style>
