<script setup lang="ts" generic="Row extends object">
import { NButton, NCheckbox, NDataTable, type DataTableColumns } from 'naive-ui'
import { computed, h } from 'vue'
import { call } from './bridge'
import type { Column } from './columns'
import { useActions } from './use-call'

const {
  rows,
  columns,
  label,
  chosen = undefined,
  empty = 'Nothing to show',
  onPick = undefined,
  ticked = undefined
} = defineProps<{
  rows: Row[]
  columns: Column<Row>[]
  label: string
  chosen?: (row: Row) => boolean
  empty?: string
  onPick?: (row: Row) => void
  /** Gives each row a box to tick. */
  ticked?: (row: Row) => boolean
}>()
const emit = defineEmits<{ tick: [rows: Row[], on: boolean] }>()

type Entry = { key: number; row: Row }

const entries = computed(() => rows.map((row, key) => ({ key, row })))
const compare = (a: unknown, b: unknown) =>
  typeof a === 'string' && typeof b === 'string' ? a.localeCompare(b) : Number(a) - Number(b)

const box = (some: Row[], label: string) =>
  h(NCheckbox, {
    size: 'small',
    'aria-label': label,
    checked: some.length > 0 && some.every((row) => ticked?.(row)),
    onUpdateChecked: (on: boolean) => emit('tick', some, on)
  })
const tickColumn: DataTableColumns<Entry>[number] = {
  key: 'tick',
  width: 32,
  title: () => box(rows, 'Tick all shown'),
  render: ({ row }) => box([row], `Tick ${String(columns[0].value(row))}`)
}

const valueColumns = computed<DataTableColumns<Entry>>(() =>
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

const { save } = useActions()
const saveTable = () =>
  save(() =>
    call('files.saveTable', {
      title: label,
      header: columns.map(({ title }) => title),
      rows: rows.map((row) => columns.map(({ value }) => value(row) ?? null))
    })
  )

const rowProps = ({ row }: Entry) => ({
  class: { clickable: onPick, chosen: chosen?.(row) },
  tabindex: onPick && 0,
  onClick: () => onPick?.(row),
  onKeydown: ({ key }: KeyboardEvent) => key === 'Enter' && onPick?.(row)
})
</script>

<template>
  <div class="column grow table">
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
    >
      <template #empty
        ><span class="faint">{{ empty }}</span></template
      >
    </NDataTable>
    <NButton v-if="rows.length" class="save" size="tiny" :aria-label="`Save ${label} as CSV`" @click="saveTable"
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
