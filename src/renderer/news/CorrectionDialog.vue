<script setup lang="ts">
import { isEqual } from 'es-toolkit'
import { NButton, NModal } from 'naive-ui'
import { computed, ref } from 'vue'
import { SCORE_NAMES, SCORE_SCALES } from '@contract/datasets'
import type { ListedItem } from '@contract/scoring'
import { call } from '../shared/bridge'
import NumberField from '../shared/NumberField.vue'
import { anyRefused } from '../shared/typed-values'
import { useActions } from '../shared/use-call'

const { dataset, item } = defineProps<{ dataset: string; item: ListedItem }>()
const emit = defineEmits<{ close: []; saved: [] }>()
const { attempt } = useActions()
/** An unscored headline starts with fields that wait to be filled. */
const given = SCORE_NAMES.map((_, index) => Number(item.scores?.[index].toFixed(2)))
const scores = ref([...given])
const canSave = computed(() => !anyRefused(...scores.value) && !isEqual(scores.value, given))

const save = (corrected: number[] | null) =>
  attempt(async () => {
    await call('news.correct', { dataset, id: item.id, scores: corrected && [...corrected] })
    emit('saved')
    emit('close')
  })
</script>

<template>
  <NModal
    show
    preset="card"
    :title="`${item.ticker}, ${item.published}`"
    style="width: 480px"
    @update:show="emit('close')"
  >
    <form class="column" @submit.prevent="save(scores)">
      <p class="scroll" style="max-height: 140px">{{ item.headline }}</p>
      <div class="fields">
        <label v-for="(name, index) in SCORE_NAMES" :key="name">
          {{ name }}, {{ SCORE_SCALES[name].join(' to ') }}
          <NumberField
            v-model="scores[index]"
            :label="name"
            :min="SCORE_SCALES[name][0]"
            :max="SCORE_SCALES[name][1]"
          />
        </label>
      </div>
      <p class="faint">
        Your scores override every scorer, now and later. Judge it as you would have on the day: hindsight would flatter
        a test.
      </p>
      <div class="row">
        <NButton v-if="item.corrected" @click="save(null)">Remove my correction</NButton>
        <span class="grow" />
        <NButton type="primary" attr-type="submit" :disabled="!canSave">Save</NButton>
      </div>
    </form>
  </NModal>
</template>
