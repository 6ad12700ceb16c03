<script setup lang="ts">
import { lowerCase } from 'es-toolkit'
import { NInput, NSelect, NTag } from 'naive-ui'
import { columnField, type ColumnChoices, type PreviewTable } from '@contract/imports'

const { table } = defineProps<{ table: PreviewTable }>()
const columns = defineModel<ColumnChoices>('columns', { required: true })
const tickers = defineModel<Record<string, string>>('tickers', { required: true })

const NAMES: Record<string, string> = {
  adjClose: 'adjusted close',
  splitRatio: 'split: new shares for one',
  splitDivisor: 'factor to divide by',
  adjustmentFactor: 'factor to multiply by',
  totalReturn: 'total return',
  delistingReturn: 'delisting return',
  marketValue: 'market value',
  published: 'date and time',
  updated: 'time updated',
  zone: 'time zone',
  ignore: 'not used'
}
/** For a field that only a vendor's own heading has. */
const fallbackOption = (value: string | number) => ({ value, label: lowerCase(String(value)) })
const FIELDS = columnField.options.map((value) => ({ value, label: NAMES[value] ?? value }))
const KINDS = {
  prices: 'Prices',
  news: 'News',
  stocks: 'List of stocks',
  prior: 'A prior: import it on the Prior screen'
}

const IN_WORDS = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' })
const inWords = (date: string | null) => (date ? IN_WORDS.format(new Date(date)) : '?')
</script>

<template>
  <section class="column preview" :aria-label="`Preview of ${table.file}`">
    <div class="row">
      <NTag size="small" :type="table.kind ? 'info' : 'warning'">{{
        table.kind ? KINDS[table.kind] : 'Not recognised: say what the columns hold'
      }}</NTag>
      <span class="clipped faint">{{ table.file }}, and any file with the same columns</span>
    </div>
    <div class="sideways">
      <table>
        <thead>
          <tr>
            <th v-if="table.dates.length" class="as-read">Date as read</th>
            <th v-for="({ heading, field }, at) in table.columns" :key="at">
              <NSelect
                size="tiny"
                :aria-label="`Meaning of ${heading}`"
                :value="field ?? columns[heading] ?? null"
                :options="FIELDS"
                :fallback-option="fallbackOption"
                :consistent-menu-width="false"
                placeholder="not used"
                @update:value="columns = { ...columns, [heading]: $event }"
              />
              {{ heading || '&nbsp;' }}
            </th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="(row, line) in table.rows" :key="line">
            <td v-if="table.dates.length" class="as-read">{{ inWords(table.dates[line]) }}</td>
            <td
              v-for="({ field }, at) in table.columns"
              :key="at"
              class="clipped"
              :class="{ faint: !field }"
              :title="row[at]"
            >
              {{ row[at] }}
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <div v-if="table.tickers.length" class="row sideways">
      <span class="faint" style="flex: none">Tickers</span>
      <NInput
        v-for="{ name, ticker } in table.tickers"
        :key="name"
        size="tiny"
        class="ticker"
        :input-props="{ 'aria-label': `Ticker of ${name}` }"
        :placeholder="ticker"
        :value="tickers[name] ?? ''"
        :style="{ width: `${Math.max(10, ticker.length + 6)}ch` }"
        @update:value="tickers = { ...tickers, [name]: $event }"
        @keydown.enter.prevent
      />
    </div>
  </section>
</template>

<style scoped>
.preview {
  flex: none;
  gap: 6px;
}
.sideways {
  overflow-x: auto;
}
table {
  border-collapse: collapse;
  font-size: 12px;
}
th,
td {
  min-width: 104px;
  max-width: 260px;
  padding: 2px 4px;
  border-bottom: 1px solid var(--line);
  text-align: left;
}
.ticker {
  flex: none;
}
.as-read {
  font-weight: 600;
  vertical-align: bottom;
}
</style>
