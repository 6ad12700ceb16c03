<script setup lang="ts">
import { NButton, NModal, NSelect } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Stock } from '@contract/datasets'
import { counted } from '@contract/wording'
import { stockChoices } from '../shared/options'
import { useActions } from '../shared/use-call'
import { ALL_STOCKS, applyDraft, pairsOf, sectorGroup, stockGroup, type Draft } from './drafts'
import { usePriorEditor } from './editor'
import StanceFields from './StanceFields.vue'

const { draft, dataset, stocks } = defineProps<{ draft: Draft; dataset: string; stocks: Stock[]; lags: number }>()
const emit = defineEmits<{ close: [] }>()
const [editor, { attempt }] = [usePriorEditor(dataset), useActions()]
const [sources, targets, stance] = [ref(draft.sources), ref(draft.targets), ref(draft.stance)]
void attempt(() => editor.open())

const current = computed(() => ({ ...draft, sources: sources.value, targets: targets.value, stance: stance.value }))
const pairs = computed(() => pairsOf(current.value, stocks).length)
const replaced = computed(() => {
  if (draft.replaces || stance.value.belief === 'unknown') return 0
  return editor.statements.length + pairs.value - applyDraft(editor.statements, current.value, stocks).statements.length
})
const groups = [
  { label: 'All stocks', value: ALL_STOCKS },
  ...[...new Set(stocks.flatMap(({ sector }) => sector ?? []))]
    .sort()
    .map((sector) => ({ label: `Sector: ${sector}`, value: sectorGroup(sector) })),
  ...stockChoices(stocks).map(({ label, value }) => ({ label, value: stockGroup(value) }))
]

const save = () =>
  attempt(async () => {
    await editor.edit((statements) => applyDraft(statements, current.value, stocks))
    emit('close')
  })
</script>

<template>
  <NModal
    show
    preset="card"
    :title="`${draft.replaces ? 'Edit a belief in' : 'Add to'} “${editor.name}”`"
    style="width: 460px"
    :auto-focus="false"
    @update:show="emit('close')"
  >
    <form class="column" @submit.prevent="save">
      <div class="row">
        <NSelect
          v-model:value="sources"
          aria-label="Leaders"
          :options="groups"
          placeholder="A stock or sector"
          :consistent-menu-width="false"
          filterable
          class="grow"
        />
        <span>leads</span>
        <NSelect
          v-model:value="targets"
          aria-label="Followers"
          :options="groups"
          placeholder="A stock or sector"
          :consistent-menu-width="false"
          filterable
          class="grow"
        />
      </div>
      <StanceFields v-model="stance" :lags="lags" />
      <div class="row">
        <span class="grow faint"
          >{{ counted(pairs, 'pair') }} of stocks{{
            replaced ? `, replacing ${counted(replaced, 'statement')}` : ''
          }}</span
        >
        <NButton @click="emit('close')">Cancel</NButton>
        <NButton type="primary" attr-type="submit" :disabled="!pairs">Save</NButton>
      </div>
    </form>
  </NModal>
</template>
