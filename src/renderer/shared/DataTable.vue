<script setup lang="ts" generic="Row extends object">
import { useElementSize } from '@vueuse/core'
import { sum } from 'es-toolkit'
import { NButton, NCheckbox, NDataTable, type DataTableColumns, type DataTableSortState } from 'naive-ui'
import { computed, h, useTemplateRef } from 'vue'
import { call } from './bridge'
import { measureColumns, shareWidth } from './column-widths'
import { keyOf, sortRows, textOf, type Column, type Sort } from './columns'
import { shownTable } from './shown-table'
import { useActions } from './use-call'

const {
  rows,
  columns,
  label,
  chosen = undefined,
  empty = 'Nothing to show',
  onPick = undefined,
  ticked = undefined,
  paged
} = defineProps<{
  rows: Row[]
  columns: Column<Row>[]
  label: string
  chosen?: (row: Row) => boolean
  empty?: string
  onPick?: (row: Row) => void
  /** Gives each row a box to tick. */
  ticked?: (row: Row) => boolean
  /** The rows are one page of many, which whoever supplies them sorts by `sort`. */
  paged?: boolean
}>()
const sort = defineModel<Sort | null>('sort', { default: null })
const emit = defineEmits<{ tick: [rows: Row[], on: boolean] }>()

type Entry = { key: number; row: Row }

const TICK_WIDTH = 32

const sorted = computed(() => {
  const column = columns.find((each) => keyOf(each) === sort.value?.by)
  return column && sort.value && !paged ? sortRows(rows, column, sort.value.descending) : rows
})
const entries = computed(() => sorted.value.map((row, key) => ({ key, row })))

function sortBy(state: DataTableSortState | null): void {
  sort.value = state?.order ? { by: String(state.columnKey), descending: state.order === 'descend' } : null
}

const { width: tableWidth } = useElementSize(useTemplateRef('table'))
const tickWidth = computed(() => (ticked ? TICK_WIDTH : 0))
const needs = computed(() => measureColumns(columns, rows))
const widths = computed(() => shareWidth(needs.value, tableWidth.value - tickWidth.value))

const box = (some: Row[], label: string) =>
  h(NCheckbox, {
    size: 'small',
    'aria-label': label,
    checked: some.length > 0 && some.every((row) => ticked?.(row)),
    onUpdateChecked: (on: boolean) => emit('tick', some, on)
  })
const tickColumn: DataTableColumns<Entry>[number] = {
  key: 'tick',
  width: TICK_WIDTH,
  title: () => box(rows, 'Tick all shown'),
  render: ({ row }) => box([row], `Tick ${String(columns[0].value(row))}`)
}

const valueColumns = computed<DataTableColumns<Entry>>(() =>
  columns.map((column, index) => ({
    key: keyOf(column),
    title: () => h('span', { title: column.hint }, column.title),
    width: widths.value[index],
    align: column.numeric ? 'right' : 'left',
    renderSorter: ({ order }) => (order ? (order === 'ascend' ? '↑' : '↓') : ''),
    sorter: !paged || column.key !== undefined,
    sortOrder: sort.value?.by === keyOf(column) && (sort.value.descending ? 'descend' : 'ascend'),
    render: ({ row }) => {
      const text = textOf(column, row)
      return h('div', { class: 'clipped', title: column.numeric ? undefined : text }, text)
    }
  }))
)

const { save } = useActions()
const saveTable = () => save(() => call('files.saveTable', { title: label, ...shownTable(columns, sorted.value) }))

const rowProps = ({ row }: Entry) => ({
  class: { clickable: onPick, chosen: chosen?.(row) },
  tabindex: onPick && 0,
  onClick: () => onPick?.(row),
  onKeydown: (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.target !== event.currentTarget) return
    // Otherwise the same keystroke goes on to submit the dialog that it opens.
    event.preventDefault()
    onPick?.(row)
  }
})
</script>

<template>
  <div ref="table" class="column grow table">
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
      :columns="ticked ? [tickColumn, ...valueColumns] : valueColumns"
      :row-props="rowProps"
      :scroll-x="tickWidth + sum(widths)"
      remote
      @update:sorter="sortBy"
    >
      <template #empty
        ><span class="faint">{{ empty }}</span></template
      >
    </NDataTable>
    <NButton
      v-if="rows.length"
      class="save"
      size="tiny"
      :aria-label="`Save ${label} as CSV`"
      :title="paged ? 'Saves this page' : undefined"
      @click="saveTable"
      >CSV</NButton
    >
  </div>
</template>

<style scoped>
.table {
  position: relative;
}
.save {
  position: absolute;
  right: 10px;
  bottom: 2px;
  z-index: 3;
  background: var(--panel);
  opacity: 0;
}
.table:hover .save,
.save:focus {
  opacity: 1;
}
</style>
