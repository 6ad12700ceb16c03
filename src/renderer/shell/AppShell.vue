<script setup lang="ts">
import { useEventListener } from '@vueuse/core'
import { NButton, NSelect, NTag } from 'naive-ui'
import { computed } from 'vue'
import { SCREEN_NAMES } from '@contract/calls'
import { openImport } from '../data/import-dialog'
import ImportButtons from '../data/ImportButtons.vue'
import ImportDialog from '../data/ImportDialog.vue'
import { dropped, subscribe } from '../shared/bridge'
import EmptyState from '../shared/EmptyState.vue'
import { nameChoices } from '../shared/options'
import { isDark } from '../shared/theme'
import { useWorkspace } from '../shared/workspace'
import { useSingleClicks } from './double-clicks'
import JobBar from './JobBar.vue'
import JobNotices from './JobNotices.vue'
import { SCREENS } from './screens'

const workspace = useWorkspace()
const screen = computed(() => SCREENS[workspace.screen])
const untrained = computed(() => {
  const { run } = workspace
  if (!run)
    return { title: 'No model yet', text: 'Train a model on this data set to see its graph, forecasts and portfolio.' }
  if (run.status === 'training')
    return { title: `“${run.name}” is still training`, text: 'Its results will appear here when it has finished.' }
  return { title: `“${run.name}” was interrupted`, text: 'Resume it on the Training screen, or choose another run.' }
})

const importMore = (paths?: string[]) => openImport(workspace.dataset?.simulated ? '' : workspace.dataset?.name, paths)

useSingleClicks()
useEventListener('dragover', (event) => event.preventDefault())
useEventListener('drop', (event) => {
  event.preventDefault()
  const paths = dropped([...(event.dataTransfer?.files ?? [])])
  if (paths.length) importMore(paths)
})

subscribe('menu.chosen', (command) => (command === 'Import' ? importMore() : (workspace.screen = command)))
</script>

<template>
  <div v-if="workspace.loaded" class="shell">
    <nav class="column" aria-label="Screens">
      <strong class="brand">CausalStock</strong>
      <button
        v-for="(name, index) in SCREEN_NAMES"
        :key="name"
        :aria-current="name === workspace.screen ? 'page' : undefined"
        :disabled="!workspace.dataset && index > 0"
        :title="`Ctrl+${index + 1}`"
        @click="workspace.screen = name"
      >
        {{ name }}
      </button>
      <span class="grow" />
      <button
        :aria-current="workspace.screen === 'Settings' ? 'page' : undefined"
        @click="workspace.screen = 'Settings'"
      >
        Settings
      </button>
      <button @click="isDark = !isDark">{{ isDark ? 'Light theme' : 'Dark theme' }}</button>
    </nav>

    <div class="column grow work">
      <header class="row">
        <template v-if="workspace.dataset">
          <span class="faint">Data set</span>
          <NSelect
            class="picker"
            aria-label="Data set"
            :value="workspace.dataset.name"
            :options="nameChoices(workspace.datasets)"
            @update:value="workspace.datasetName = $event"
          />
          <NTag v-if="workspace.dataset.simulated" type="warning" size="small">Simulated</NTag>
        </template>
        <template v-if="workspace.run">
          <span class="faint">Run</span>
          <NSelect
            class="picker"
            aria-label="Run"
            :value="workspace.run.name"
            :options="nameChoices(workspace.runs)"
            @update:value="workspace.runName = $event"
          />
        </template>
        <JobBar class="grow" />
      </header>
      <JobNotices />

      <main class="column grow">
        <component :is="screen.component" v-if="screen.needs === 'nothing'" />
        <EmptyState
          v-else-if="!workspace.dataset"
          title="Find which stocks lead which"
          text="CausalStock learns lead and lag between stocks, forecasts tomorrow's moves and says how far to trust them. Everything stays on this computer."
        >
          <ImportButtons first />
        </EmptyState>
        <template v-else-if="screen.needs === 'run' && workspace.run?.status !== 'trained'">
          <EmptyState v-bind="untrained">
            <NButton type="primary" @click="workspace.screen = 'Training'">Go to Training</NButton>
          </EmptyState>
          <component :is="screen.withoutRun" v-if="screen.withoutRun" :dataset="workspace.dataset" />
        </template>
        <component
          :is="screen.component"
          v-else-if="screen.needs === 'run'"
          :key="`run ${workspace.run?.id}`"
          :run="workspace.run"
        />
        <component
          :is="screen.component"
          v-else
          :key="`data set ${workspace.dataset.id}`"
          :dataset="workspace.dataset"
        />
      </main>
    </div>
    <ImportDialog />
  </div>
</template>

<style scoped>
.shell {
  display: flex;
  height: 100%;
  background: var(--page);
}
.work {
  padding: 10px;
}
header {
  height: 32px;
}
.picker {
  width: 190px;
  flex: none;
}
nav {
  width: 132px;
  flex: none;
  gap: 2px;
  padding: 10px 8px;
  border-right: 1px solid var(--line);
  background: var(--panel);
}
.brand {
  padding: 4px 10px 14px;
  font-size: 15px;
}
nav > button {
  padding: 7px 10px;
  border: 0;
  border-radius: 5px;
  background: none;
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}
nav > button:disabled {
  opacity: 0.4;
  cursor: default;
}
nav > button[aria-current]:enabled {
  background: var(--chosen);
  color: var(--accent);
  font-weight: 600;
}
</style>
