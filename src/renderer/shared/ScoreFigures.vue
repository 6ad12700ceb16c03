<script setup lang="ts">
import type { Scores } from '@contract/results'
import { between, counted, fixed, percent, period } from '@contract/wording'
import StatFigure from './StatFigure.vue'

defineProps<{ title: string; scores: Scores; brief?: boolean }>()
</script>

<template>
  <section class="row" :aria-label="title">
    <StatFigure
      :label="title"
      :value="counted(scores.count, 'move')"
      :detail="period(scores.range)"
      style="flex: 1.2"
    />
    <StatFigure
      label="Accuracy"
      :value="percent(scores.accuracy)"
      :detail="`95%: ${between(scores.accuracyInterval, percent)}`"
      hint="ACC, eq. 15. The interval comes from resampling whole days."
    />
    <StatFigure
      label="Always “rise”"
      :value="percent(scores.riseShare)"
      :detail="`As yesterday: ${percent(scores.sameAsYesterday)}`"
      hint="The accuracy of two guesses that need no model."
    />
    <StatFigure
      label="MCC"
      :value="fixed(scores.mcc)"
      :detail="`95%: ${between(scores.mccInterval)}`"
      hint="Matthews correlation, eq. 16: 0 is chance and 1 is perfect."
    />
    <template v-if="!brief">
      <StatFigure
        label="Log loss"
        :value="fixed(scores.logLoss, 4)"
        :detail="`95%: ${between(scores.logLossInterval, (loss) => fixed(loss, 4))}`"
        hint="Lower is better. Always saying 50% scores 0.6931."
      />
      <StatFigure
        label="Rank correlation"
        :value="fixed(scores.rankCorrelation)"
        :detail="`95%: ${between(scores.rankCorrelationInterval)}`"
        hint="Spearman's, between each day's forecasts and returns: 0 is chance."
      />
    </template>
  </section>
</template>
