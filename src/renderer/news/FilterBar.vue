<script setup lang="ts">
import { NInput, NSelect } from 'naive-ui'
import { MAX_SEARCH_LENGTH } from '@contract/scoring'
import DateField from '../shared/DateField.vue'
import { choicesOf } from '../shared/options'
import { BY_SCORE, type Filters } from './filters'

const filters = defineModel<Filters>({ required: true })
</script>

<template>
  <div class="row" style="align-items: start">
    <NInput
      v-model:value="filters.search"
      class="grow"
      placeholder="Search headlines"
      :maxlength="MAX_SEARCH_LENGTH"
      clearable
    />
    <NSelect
      v-model:value="filters.score"
      aria-label="Filter by score"
      placeholder="Any score"
      :options="choicesOf(Object.keys(BY_SCORE))"
      clearable
      style="width: 130px"
    />
    <DateField v-model="filters.from" label="First session" placeholder="First session" style="width: 130px" />
    <DateField v-model="filters.to" label="Last session" placeholder="Last session" style="width: 130px" />
  </div>
</template>
