<script setup lang="ts">
import { uniq } from 'es-toolkit'
import { NSelect } from 'naive-ui'
import { computed, ref } from 'vue'
import { curvesChart, differencesChart, labelOf, resultsChart, sensitivityCharts } from '@charts/experiments'
import { COMPARED, describeFigure, describeGap, describeSources, FIGURE_FORMS } from '@contract/experiment-wording'
import { FIGURES, type Difference, type ExperimentResults, type Figure, type ResultRow } from '@contract/experiments'
import ChartView from '../shared/ChartView.vue'
import { figure as figureColumn, type Column } from '../shared/columns'
import DataTable from '../shared/DataTable.vue'
import { choicesOf } from '../shared/options'
import TabBar from '../shared/TabBar.vue'

const { results } = defineProps<{ results: ExperimentResults }>()
const tab = ref('Table')
const pickedData = ref<string>()
const figure = ref<Figure>(results.figures[0])
const tabs = computed(() => [
  'Table',
  'Chart',
  ...(results.differences.length ? ['Differences'] : []),
  'Curves',
  ...(results.rows.some(({ swept }) => swept) ? ['Sensitivity'] : [])
])
const datasets = computed(() =>
  uniq((tab.value === 'Differences' ? results.differences : results.rows).map(({ dataset }) => dataset))
)
const dataset = computed(() => datasets.value.find((name) => name === pickedData.value) ?? datasets.value[0])
const rows = computed(() => results.rows.filter((row) => row.dataset === dataset.value))
const differences = computed(() => results.differences.filter((row) => row.dataset === dataset.value))
const figures = computed(() =>
  (tab.value === 'Differences' ? COMPARED : FIGURES).map((value) => ({ value, label: FIGURE_FORMS[value].title }))
)
const compared = computed(() => COMPARED.find((each) => each === figure.value) ?? 'accuracy')

const charts = computed(() => {
  if (tab.value === 'Sensitivity') return sensitivityCharts(rows.value, figure.value)
  const curves = rows.value.map((row) => ({
    name: labelOf(row),
    accuracies: row.curve.map(({ validAccuracy }) => validAccuracy)
  }))
  const chart =
    tab.value === 'Curves'
      ? curvesChart(curves)
      : tab.value === 'Chart'
        ? resultsChart(rows.value, figure.value)
        : differencesChart(differences.value, compared.value, results.reference)
  return [[tab.value, chart] as const]
})

const publishedOf = (row: ResultRow) => row.figures[figure.value].published
const columns = computed((): Column<ResultRow>[] => [
  { title: 'Data', value: (row) => row.dataset },
  { title: 'Model', value: labelOf },
  {
    title: 'Chosen',
    value: ({ setting, chosen }) => (chosen ? setting : ''),
    hint: 'The setting with the lowest log loss on the validation days'
  },
  { title: 'News', value: ({ news }) => news },
  figureColumn('Seeds', ({ seeds }) => seeds, String, { width: 66 }),
  {
    title: FIGURE_FORMS[figure.value].title,
    value: (row) => row.figures[figure.value].mean,
    text: (row) => describeFigure(figure.value, row.figures[figure.value]),
    numeric: true,
    width: 270,
    hint: 'On the test days: the mean over seeds ± their standard deviation, and the 95% interval from resampling days'
  },
  ...(results.rows.some((row) => publishedOf(row) !== null)
    ? [figureColumn("The paper's", publishedOf, FIGURE_FORMS[figure.value].write, { width: 110 })]
    : [])
])
const DIFFERENCES: Column<Difference>[] = [
  { title: 'Less', value: ({ model }) => model },
  ...COMPARED.map((each) => ({
    title: FIGURE_FORMS[each].title,
    value: (row: Difference) => row[each].value,
    text: (row: Difference) => describeGap(each, row[each]),
    numeric: true
  }))
]
</script>

<template>
  <section class="panel column grow">
    <div>
      <h2>{{ results.title || results.name }}</h2>
      <p class="faint" :title="results.sources.flatMap(({ stocks }) => stocks ?? []).join(', ')">
        On {{ describeSources(results.sources) }}.
      </p>
    </div>
    <div class="row">
      <TabBar v-model="tab" class="grow" :tabs="tabs" />
      <NSelect
        v-if="tab !== 'Table' && datasets.length > 1"
        aria-label="Data"
        size="small"
        :value="dataset"
        :options="choicesOf(datasets)"
        style="width: 150px"
        @update:value="pickedData = $event"
      />
      <NSelect
        v-if="tab !== 'Curves'"
        aria-label="Figure"
        size="small"
        :value="tab === 'Differences' ? compared : figure"
        :options="figures"
        style="width: 160px"
        @update:value="figure = $event"
      />
    </div>
    <DataTable
      v-if="tab === 'Table'"
      label="Results"
      :rows="results.rows"
      :columns="columns"
      empty="No cell has finished yet"
    />
    <div v-else class="split" style="flex: 1.3">
      <ChartView v-for="[title, chart] in charts" :key="title" :option="chart" :title="title" />
    </div>
    <DataTable v-if="tab === 'Differences'" label="Differences" :rows="differences" :columns="DIFFERENCES" />
    <p class="faint scroll" style="max-height: 64px; flex: none">{{ results.notes.join(' ') }}</p>
  </section>
</template>
