<script setup lang="ts">
import { NButton, NInput, NModal } from 'naive-ui'
import { reactive, ref } from 'vue'
import type { Run } from '@contract/runs'
import { call } from '../shared/bridge'
import { useActions, useExclusive } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const { run } = defineProps<{ run: Run }>()
const workspace = useWorkspace()
const { attempt } = useActions()
const open = ref(false)
const form = reactive({ name: '', note: '' })

function edit(): void {
  Object.assign(form, { name: run.name, note: run.note })
  open.value = true
}

const save = useExclusive(() =>
  attempt(async () => {
    await call('runs.edit', { run: run.name, ...form })
    await workspace.refresh()
    workspace.runName = form.name.trim()
    open.value = false
  })
)
</script>

<template>
  <NButton @click="edit">Name and note</NButton>
  <NModal v-model:show="open" preset="card" title="Name and note" style="width: 480px">
    <form class="column" @submit.prevent="save.run">
      <div class="fields">
        <label>Run name <NInput v-model:value="form.name" placeholder="" /></label>
        <label>Note <NInput v-model:value="form.note" type="textarea" placeholder="What this run tries" /></label>
      </div>
      <NButton type="primary" attr-type="submit">Save</NButton>
    </form>
  </NModal>
</template>
