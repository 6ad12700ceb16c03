<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import { edgeKey, isInGraph, type Edge, type GraphOverview } from '@contract/graphs'
import { describeEdge, fixed } from '@contract/wording'

const SHOWN = 14

const { ticker, graph, withCandidates } = defineProps<{
  ticker: string | null
  graph: GraphOverview
  withCandidates: boolean
}>()
defineEmits<{ edge: [edge: Edge] }>()

const stock = computed(() => graph.stocks.find((each) => each.ticker === ticker))
const lists = computed(() => {
  const edges = graph.edges.filter((edge) => isInGraph(edge) || withCandidates)
  if (!ticker) return [{ title: 'Best supported', edges: edges.slice(0, SHOWN) }]
  return [
    { title: 'Its leaders', edges: edges.filter(({ target }) => target === ticker) },
    { title: 'Its followers', edges: edges.filter(({ source }) => source === ticker) }
  ]
})
</script>

<template>
  <div v-if="stock">
    <h2>{{ stock.ticker }} {{ stock.company }}</h2>
    <p class="faint">{{ stock.sector }}</p>
  </div>
  <p v-else class="faint">Select an edge for its evidence, or a stock for its leaders and followers.</p>
  <section v-for="{ title, edges } in lists" :key="title" :aria-label="title">
    <h3>{{ title }}</h3>
    <div v-for="edge in edges" :key="edgeKey(edge)" class="row" style="padding: 4px 0">
      <NButton text :type="edge.discovered ? 'primary' : 'default'" @click="$emit('edge', edge)">{{
        describeEdge(edge)
      }}</NButton>
      <span v-if="edge.required" class="faint">required</span>
      <span class="grow" />
      <span class="faint" title="Strength">{{ fixed(edge.strength) }}</span>
    </div>
    <p v-if="!edges.length" class="faint">None discovered</p>
  </section>
</template>
