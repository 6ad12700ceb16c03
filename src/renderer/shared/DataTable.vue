<script setup lang="ts" generic="Row extends object">
import { NDataTable, type DataTableColumns } from 'naive-ui'
import { computed, h } from 'vue'
import type { Column } from './columns'

const {
  rows,
  columns,
  label,
  chosen = undefined,
  empty = 'Nothing to show',
  onPick = undefined
} = defineProps<{
  rows: Row[]
  columns: Column<Row>[]
  label: string
  chosen?: (row: Row) => boolean
  empty?: string
  onPick?: (row: Row) => void
}>()

type Entry = { key: number; row: Row }

const entries = computed(() => rows.map((row, key) => ({ key, row })))
const compare = (a: unknown, b: unknown) =>
  typeof a === 'string' && typeof b === 'string' ? a.localeCompare(b) : Number(a) - Number(b)

const tableColumns = computed<DataTableColumns<Entry>>(() =>
  columns.map(({ title, hint, value, text = (row: Row) => String(value(row) ?? ''), width, numeric }) => ({
    key: title,
    title: () => h('span', { title: hint }, title),
    width,
    align: numeric ? 'right' : 'left',
    renderSorter: ({ order }) => (order ? (order === 'ascend' ? '↑' : '↓') : ''),
    sorter: (a, b) => compare(value(a.row), value(b.row)),
    render: ({ row }) => h('div', { class: 'clipped', title: numeric ? undefined : text(row) }, text(row))
  }))
)

const rowProps = ({ row }: Entry) => ({
  class: { clickable: onPick, chosen: chosen?.(row) },
  tabindex: onPick && 0,
  onClick: () => onPick?.(row),
  onKeydown: ({ key }: KeyboardEvent) => key === 'Enter' && onPick?.(row)
})
</script>

<template>
  <NDataTable
    class="grow"
    size="small"
    table-layout="fixed"
    flex-height
    virtual-scroll
    :min-row-height="29"
    :bordered="false"
    :aria-label="label"
    :data="entries"
    :columns="tableColumns"
    :row-props="rowProps"
  >
    <template #empty
      ><span class="faint">{{ empty }}</span></template
    >
  </NDataTable>
</template>
