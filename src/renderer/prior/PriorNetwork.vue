<script setup lang="ts">
import { useEventListener, useMouseInElement } from '@vueuse/core'
import type { ECElementEvent } from 'echarts/core'
import { computed, shallowRef, useTemplateRef } from 'vue'
import { beliefLinks } from '@charts/beliefs'
import { networkChart } from '@charts/network'
import { RING_LIMIT } from '@charts/network-layout'
import type { Stock } from '@contract/datasets'
import type { LearnedEdge } from '@contract/graphs'
import type { Statement } from '@contract/priors'
import ChartView from '../shared/ChartView.vue'

const { stocks, statements, learned } = defineProps<{
  stocks: Stock[]
  statements: Statement[]
  learned: LearnedEdge[]
}>()
const emit = defineEmits<{ draw: [source: string, target: string]; pick: [subject: Statement | LearnedEdge] }>()

const { elementX, elementY } = useMouseInElement(useTemplateRef('area'))
const drag = shallowRef<{ source: string; x: number; y: number }>()
const chart = computed(() => networkChart(stocks, beliefLinks(statements, learned), { zoom: 'scale' }))

function press({ dataType, name }: ECElementEvent): void {
  if (dataType === 'node') drag.value = { source: name, x: elementX.value, y: elementY.value }
}

function release({ dataType, name }: ECElementEvent): void {
  if (dataType === 'node' && drag.value && drag.value.source !== name) emit('draw', drag.value.source, name)
}

function pick({ dataType, value }: ECElementEvent): void {
  if (dataType === 'edge') emit('pick', [...statements, ...learned][value as number])
}

// The chart hears of the release first, so the drag is still there for it.
useEventListener('mouseup', () => (drag.value = undefined))
</script>

<template>
  <div ref="area" class="column grow area">
    <ChartView
      :option="chart"
      title="Prior network"
      :renderer="stocks.length <= RING_LIMIT ? 'svg' : 'canvas'"
      @press="press"
      @release="release"
      @pick="pick"
    />
    <svg v-if="drag" class="thread"><line :x1="drag.x" :y1="drag.y" :x2="elementX" :y2="elementY" /></svg>
  </div>
</template>

<style scoped>
.area {
  position: relative;
  user-select: none;
}
.thread {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  stroke: var(--accent);
  stroke-width: 2;
  pointer-events: none;
}
</style>
