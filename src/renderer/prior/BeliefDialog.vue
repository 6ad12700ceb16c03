<script setup lang="ts">
import { NAlert, NButton, NModal, NSelect } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Stock } from '@contract/datasets'
import { counted } from '@contract/wording'
import { stockChoices } from '../shared/options'
import { useActions, useExclusive } from '../shared/use-call'
import { consequencesOf } from './consequences'
import { ALL_STOCKS, applyDraft, isRefused, outcomeOf, pairsOf, sectorGroup, stockGroup, type Draft } from './drafts'
import { usePriorEditor } from './editor'
import StanceFields from './StanceFields.vue'

const { draft, dataset, stocks } = defineProps<{ draft: Draft; dataset: string; stocks: Stock[]; lags: number }>()
const emit = defineEmits<{ close: [] }>()
const editor = usePriorEditor(dataset)
const { attempt } = useActions()
const sources = ref(draft.sources)
const targets = ref(draft.targets)
const stance = ref(draft.stance)
/** Until then, what the draft would replace is not known. */
const isLoaded = ref(false)
void attempt(() => editor.open().then(() => (isLoaded.value = true)))

const current = computed(() => ({ ...draft, sources: sources.value, targets: targets.value, stance: stance.value }))
const pairs = computed(() => pairsOf(current.value, stocks).length)
const outcome = computed(() =>
  isLoaded.value && pairs.value && !isRefused(stance.value) && !saving.busy
    ? outcomeOf(editor.statements, current.value, stocks)
    : undefined
)
const consequences = computed(() => (outcome.value ? consequencesOf(outcome.value) : []))
const verb = computed(() => {
  if (stance.value.belief === 'unknown') return 'Erase'
  return outcome.value?.replaced.length ? 'Replace' : 'Save'
})
const canSave = computed(() => outcome.value && (verb.value === 'Erase' || outcome.value.added.length > 0))
const groups = [
  { label: 'All stocks', value: ALL_STOCKS },
  ...[...new Set(stocks.flatMap(({ sector }) => sector ?? []))]
    .sort()
    .map((sector) => ({ label: `Sector: ${sector}`, value: sectorGroup(sector) })),
  ...stockChoices(stocks).map(({ label, value }) => ({ label, value: stockGroup(value) }))
]

async function save(): Promise<void> {
  await editor.edit((statements) => applyDraft(statements, current.value, stocks))
  emit('close')
}
const saving = useExclusive(() => attempt(save))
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
    <form class="column" @submit.prevent="saving.run()">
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
      <NAlert v-if="consequences.length" class="scroll consequences" type="warning" :show-icon="false">
        <template v-for="{ heading, lines } in consequences" :key="heading">
          <strong>{{ heading }}</strong>
          <p v-for="line in lines" :key="line">{{ line }}</p>
        </template>
      </NAlert>
      <div class="row">
        <span class="grow faint">{{ counted(pairs, 'pair') }} of stocks</span>
        <NButton @click="emit('close')">Cancel</NButton>
        <NButton type="primary" attr-type="submit" :disabled="!canSave">{{ verb }}</NButton>
      </div>
    </form>
  </NModal>
</template>

<style scoped>
.consequences {
  max-height: 150px;
  overflow-wrap: anywhere;
}
</style>
