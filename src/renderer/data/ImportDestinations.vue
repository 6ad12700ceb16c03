<script setup lang="ts">
import { sumBy } from 'es-toolkit'
import { computed } from 'vue'
import type { Destination } from '@contract/imports'
import { counted, grouped } from '@contract/wording'
import { figure, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'

const ROW_PIXELS = 30
const ROWS_IN_VIEW = 4

const { destinations } = defineProps<{ destinations: Destination[] }>()

const changesStored = ({ restated, movedFrom }: Destination) => Number(restated > 0 || movedFrom !== null)
const rows = computed(() => destinations.toSorted((a, b) => changesStored(b) - changesStored(a)))
const summary = computed(() => {
  const total = (field: 'added' | 'restated' | 'headlines') => sumBy(destinations, (each) => each[field])
  const stocks = `${counted(destinations.length, 'stock')}, ${grouped(destinations.filter(({ isNew }) => isNew).length)} new`
  const days = `${counted(total('added'), 'day')} added, ${grouped(total('restated'))} restated`
  return `${stocks}: ${days}, ${counted(total('headlines'), 'headline')}`
})

const COLUMNS: Column<Destination>[] = [
  { title: 'Goes to', value: ({ ticker }) => ticker },
  { title: 'Stock', value: ({ isNew }) => (isNew ? 'New' : 'Existing'), width: 80 },
  { title: 'Kind', value: ({ kind }) => kind, width: 90 },
  {
    title: 'Exchange',
    value: ({ exchange, movedFrom }) => (movedFrom ? `${exchange}, was ${movedFrom}` : exchange),
    width: 150
  },
  { title: 'From', value: ({ range }) => range?.from, width: 100 },
  { title: 'To', value: ({ range }) => range?.to, width: 100 },
  figure('Days added', ({ added }) => added, grouped, { width: 100 }),
  figure('Days restated', ({ restated }) => restated, grouped, { width: 110, hint: 'Stored days that would change' }),
  figure('Headlines', ({ headlines }) => headlines, grouped, { width: 90 })
]
</script>

<template>
  <p class="summary">{{ summary }}</p>
  <DataTable
    label="Destinations"
    :rows="rows"
    :columns="COLUMNS"
    :style="{ flex: 'none', height: `${ROW_PIXELS * (Math.min(rows.length, ROWS_IN_VIEW) + 1)}px` }"
  />
</template>

<style scoped>
/* In view however many previews stand above it. */
.summary {
  position: sticky;
  bottom: 0;
  z-index: 2;
  background: var(--panel);
  font-weight: 600;
}
</style>
