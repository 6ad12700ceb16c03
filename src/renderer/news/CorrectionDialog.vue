<script setup lang="ts">
import { NButton, NInputNumber, NModal } from 'naive-ui'
import { ref } from 'vue'
import { SCORE_NAMES, SCORE_SCALES } from '@contract/datasets'
import type { ListedItem } from '@contract/scoring'
import { call } from '../shared/bridge'
import { useActions } from '../shared/use-call'

const { dataset, item } = defineProps<{ dataset: string; item: ListedItem }>()
const emit = defineEmits<{ close: []; saved: [] }>()
const { attempt } = useActions()
const scores = ref<(number | null)[]>(SCORE_NAMES.map((_, index) => Number((item.scores?.[index] ?? 0).toFixed(2))))

const save = (corrected: (number | null)[] | null) =>
  attempt(async () => {
    await call('news.correct', { dataset, id: item.id, scores: corrected && corrected.map((score) => score ?? 0) })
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
          <NInputNumber
            v-model:value="scores[index]"
            :min="SCORE_SCALES[name][0]"
            :max="SCORE_SCALES[name][1]"
            :step="SCORE_SCALES[name][1] / 10"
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
        <NButton type="primary" attr-type="submit">Save</NButton>
      </div>
    </form>
  </NModal>
</template>
