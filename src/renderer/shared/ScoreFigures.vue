<script setup lang="ts">
import type { Scores } from '@contract/results'
import { between, counted, fixed, percent, period } from '@contract/wording'
import StatFigure from './StatFigure.vue'

defineProps<{ title: string; scores: Scores }>()
</script>

<template>
  <section class="row" :aria-label="title">
    <StatFigure :label="title" :value="counted(scores.count, 'move')" :detail="period(scores.range)" />
    <StatFigure
      label="Accuracy"
      :value="percent(scores.accuracy)"
      :detail="`95%: ${between(scores.accuracyInterval, percent)}`"
      hint="ACC, eq. 15. The interval comes from resampling whole days."
    />
    <StatFigure
      label="MCC"
      :value="fixed(scores.mcc)"
      :detail="`95%: ${between(scores.mccInterval)}`"
      hint="Matthews correlation, eq. 16: 0 is chance and 1 is perfect."
    />
    <StatFigure
      label="Always “rise”"
      :value="percent(scores.riseShare)"
      :detail="`over ${counted(scores.days, 'day')}`"
    />
  </section>
</template>
