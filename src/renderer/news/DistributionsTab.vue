<script setup lang="ts">
import { computed } from 'vue'
import { distributionChart } from '@charts/news'
import { SCORE_NAMES } from '@contract/datasets'
import type { NewsQuery } from '@contract/scoring'
import { counted } from '@contract/wording'
import AnswerView from '../shared/AnswerView.vue'
import ChartView from '../shared/ChartView.vue'
import { useCall } from '../shared/use-call'

const { query, revision } = defineProps<{ query: NewsQuery; revision: unknown }>()
const distributions = useCall(
  'news.distributions',
  () => query,
  () => revision
)
const charts = computed(() => {
  const { value } = distributions
  return value?.sampled ? SCORE_NAMES.map((name, index) => ({ name, option: distributionChart(value, index) })) : []
})
</script>

<template>
  <AnswerView v-slot="{ value }" :answer="distributions">
    <p class="faint">
      {{
        value.sampled
          ? `From ${counted(value.sampled, 'scored headline')}; a large data set is sampled.`
          : 'No scored headline matches.'
      }}
    </p>
    <div class="grow charts">
      <ChartView v-for="{ name, option } in charts" :key="name" :option="option" :title="`Distribution of ${name}`" />
    </div>
  </AnswerView>
</template>

<style scoped>
.charts {
  display: grid;
  grid-template: 1fr 1fr / 1fr 1fr 1fr;
}
</style>
