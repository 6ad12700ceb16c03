<script setup lang="ts">
import { NAlert, NButton, NModal, NSelect } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import { toFailure } from '@contract/errors'
import { priorSpellings, type PriorSpellings } from '@contract/calls/priors'
import { questionsFor } from '../data/import-questions'
import { call } from '../shared/bridge'
import { useActions, useExclusive } from '../shared/use-call'
import { usePriorEditor } from './editor'

const { dataset } = defineProps<{ dataset: string }>()
const editor = usePriorEditor(dataset)
const { attempt } = useActions()

/** The question that a file has raised, with the answers to its earlier ones. */
const doubt = shallowRef<{ file: string; option: keyof PriorSpellings; message: string; answers: PriorSpellings }>()
const answer = ref<string | null>(null)
const question = computed(() => doubt.value && questionsFor([])[doubt.value.option])

async function importFile(file: string, answers: PriorSpellings): Promise<void> {
  try {
    await editor.importFile(file, answers)
    doubt.value = undefined
  } catch (error) {
    const { option, message } = toFailure(error)
    const asked = priorSpellings.keyof().safeParse(option).data
    if (!asked) throw error
    doubt.value = { file, option: asked, message, answers }
    answer.value = null
  }
}

const choose = () =>
  attempt(async () => {
    for (const file of await call('files.choose', 'file')) await importFile(file, {})
  })

const answering = useExclusive(() =>
  attempt(async () => {
    if (!doubt.value || !answer.value) return
    const { file, option, answers } = doubt.value
    await importFile(file, { ...answers, [option]: answer.value })
  })
)
</script>

<template>
  <NButton title="The file becomes this prior's next version" @click="choose">Import CSV</NButton>
  <NModal
    :show="Boolean(doubt)"
    preset="card"
    title="Import a prior"
    style="width: 520px"
    @update:show="doubt = undefined"
  >
    <form v-if="doubt && question" class="column" @submit.prevent="answering.run()">
      <NAlert type="warning" role="alert" style="overflow-wrap: anywhere">{{ doubt.message }}</NAlert>
      <NSelect
        v-model:value="answer"
        :aria-label="question.label"
        :placeholder="question.label"
        :options="question.choices"
      />
      <NButton type="primary" attr-type="submit" :disabled="!answer" :loading="answering.busy">Import</NButton>
    </form>
  </NModal>
</template>
