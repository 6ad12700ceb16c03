<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { ref, shallowRef, watch } from 'vue'
import { SCORE_NAMES, SCORE_SCALES } from '@contract/datasets'
import type { HeadlineRequest } from '@contract/scoring'
import { fixed } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import StatFigure from '../shared/StatFigure.vue'
import { useActions, useCall } from '../shared/use-call'
import { useScorerForm } from './scorer-form'

const scorer = useScorerForm()
const { attempt } = useActions()
const stock = ref('')
const headline = ref('')
const asked = shallowRef<HeadlineRequest>()
const result = useCall('scoring.try', () => asked.value)

// Scores stay on screen only beside what they are the scores of.
watch([stock, headline, () => JSON.stringify(scorer.reader)], () => (asked.value = undefined))

const ask = () =>
  attempt(async () => {
    await scorer.saveKey()
    asked.value = scorer.reader && { scorer: scorer.reader, stock: stock.value, headline: headline.value }
  })
</script>

<template>
  <form class="row" @submit.prevent="ask">
    <NInput v-model:value="stock" placeholder="Company" style="width: 160px" />
    <NInput v-model:value="headline" class="grow" placeholder="Headline" />
    <NButton type="primary" attr-type="submit" :loading="result.loading" :disabled="!scorer.reader || !headline"
      >Score it</NButton
    >
  </form>
  <p class="faint">
    It uses the word list or the model chosen on the left, and stores nothing. A model takes a few seconds to load.
  </p>
  <AnswerView v-slot="{ value }" :answer="result">
    <h2>{{ value.label }}</h2>
    <div class="row">
      <StatFigure
        v-for="(name, index) in SCORE_NAMES"
        :key="name"
        :label="name"
        :value="fixed(value.scores[index], 1)"
        :detail="SCORE_SCALES[name].join(' to ')"
      />
    </div>
  </AnswerView>
</template>
