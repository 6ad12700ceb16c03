<script setup lang="ts">
import { NButton, NCheckbox, NInput, NModal, NSelect } from 'naive-ui'
import { ref } from 'vue'
import { nameChoices } from '../shared/options'
import { useActions, useExclusive } from '../shared/use-call'
import { onUndoRedo } from './edit-keys'
import { usePriorEditor } from './editor'
import ImportButton from './ImportButton.vue'

const { dataset } = defineProps<{ dataset: string }>()
const editor = usePriorEditor(dataset)
const { attempt, exportFile } = useActions()
const naming = ref(false)
const newName = ref('')
const asCopy = ref(false)

const creating = useExclusive(() =>
  attempt(async () => {
    await editor.create(newName.value, asCopy.value ? editor.statements : [])
    naming.value = false
    newName.value = ''
  })
)

onUndoRedo((step) => void attempt(editor[step]))
</script>

<template>
  <div class="row">
    <NSelect
      :value="editor.name"
      aria-label="Prior"
      :options="nameChoices(editor.priors)"
      style="width: 170px; flex: none"
      @update:value="attempt(() => editor.open($event))"
    />
    <NButton @click="naming = true">New…</NButton>
    <NButton
      data-repeats
      :disabled="!editor.undoable.length"
      :title="editor.undoable.at(-1)?.change"
      @click="attempt(editor.undo)"
      >Undo</NButton
    >
    <NButton
      data-repeats
      :disabled="!editor.redoable.length"
      :title="editor.redoable.at(-1)?.change"
      @click="attempt(editor.redo)"
      >Redo</NButton
    >
    <ImportButton :dataset="dataset" />
    <NButton :disabled="!editor.version" @click="exportFile({ kind: 'prior', dataset, prior: editor.name })"
      >Export CSV</NButton
    >
    <slot />
  </div>
  <NModal v-model:show="naming" preset="card" title="New prior" style="width: 380px">
    <form class="column" @submit.prevent="creating.run()">
      <NInput v-model:value="newName" placeholder="Name" autofocus />
      <NCheckbox v-model:checked="asCopy">Start from “{{ editor.name }}”</NCheckbox>
      <NButton type="primary" attr-type="submit" :disabled="!newName.trim()">Create</NButton>
    </form>
  </NModal>
</template>
