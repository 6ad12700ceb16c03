<script setup lang="ts">
import { useResizeObserver } from '@vueuse/core'
import type { ECElementEvent, EChartsType } from 'echarts/core'
import { NButton, NDropdown } from 'naive-ui'
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue'
import { init, toSvg, type Option } from '@charts/render'
import { themeOf } from '@charts/theme'
import { call } from './bridge'
import { isDark } from './theme'
import { useActions } from './use-call'
import { useWorkspace } from './workspace'

const {
  option,
  title,
  renderer = 'canvas'
} = defineProps<{ option: Option; title: string; renderer?: 'canvas' | 'svg' }>()
const emit = defineEmits<{
  pick: [item: ECElementEvent]
  press: [item: ECElementEvent]
  release: [item: ECElementEvent]
  /** A click anywhere between the axes, in their coordinates. */
  point: [x: number, y: number]
}>()

const FORMATS = [
  { label: 'PNG image', key: 'png' },
  { label: 'SVG drawing', key: 'svg' }
]
const surface = useTemplateRef('surface')
const workspace = useWorkspace()
const { save } = useActions()
let chart: EChartsType

function create(): void {
  chart = init(surface.value, themeOf(isDark.value), { renderer })
  chart.on('click', (item) => emit('pick', item))
  chart.on('mousedown', (item) => emit('press', item))
  chart.on('mouseup', (item) => emit('release', item))
  chart.getZr().on('click', ({ offsetX, offsetY }) => {
    if (!option.xAxis || !chart.containPixel('grid', [offsetX, offsetY])) return
    const [x, y] = chart.convertFromPixel('grid', [offsetX, offsetY])
    emit('point', x, y)
  })
  // In the next frame, so that input gets a turn between building the screen and drawing its chart.
  chart.setOption(option, { lazyUpdate: true })
}

/** Keeps the user's zoom when only the data change. */
function update(): void {
  const zooms = (chart.getOption().dataZoom ?? []) as { start: number; end: number }[]
  chart.setOption(option, { notMerge: true })
  zooms.forEach(
    ({ start, end }, dataZoomIndex) =>
      end - start < 100 && chart.dispatchAction({ type: 'dataZoom', dataZoomIndex, start, end })
  )
}

function picture(format: 'png' | 'svg'): Uint8Array<ArrayBuffer> {
  const size = { width: chart.getWidth(), height: chart.getHeight() }
  const label = workspace.dataset?.simulated ? [{ text: 'Simulated market', right: 0, top: 0 }] : []
  const labelled = { ...(chart.getOption() as Option), title: [...[option.title ?? []].flat(), ...label] }
  if (format === 'svg') return new TextEncoder().encode(toSvg(labelled, size, isDark.value))
  const offscreen = init(document.createElement('div'), themeOf(isDark.value), { ...size, devicePixelRatio: 2 })
  offscreen.setOption(labelled)
  const [, base64] = offscreen.getDataURL({ pixelRatio: 2 }).split(',')
  offscreen.dispose()
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))
}

const saveAs = (format: 'png' | 'svg') => save(() => call('files.saveChart', { title, format, bytes: picture(format) }))

onMounted(create)
onBeforeUnmount(() => chart.dispose())
watch(() => option, update)
watch(isDark, () => {
  chart.dispose()
  create()
})
useResizeObserver(surface, ([{ contentRect }]) => {
  if (Math.abs(contentRect.width - chart.getWidth()) + Math.abs(contentRect.height - chart.getHeight()) >= 2)
    chart.resize()
})
</script>

<template>
  <div class="chart grow">
    <div ref="surface" class="surface" role="img" :aria-label="title" />
    <NDropdown :options="FORMATS" trigger="click" @select="saveAs">
      <NButton class="save" size="tiny" quaternary :aria-label="`Save ${title}`">Save</NButton>
    </NDropdown>
  </div>
</template>

<style scoped>
.chart {
  position: relative;
}
.surface {
  position: absolute;
  inset: 0;
}
.save {
  position: absolute;
  top: 2px;
  right: 0;
}
</style>
