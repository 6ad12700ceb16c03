<script setup lang="ts">
import { NButton, NSelect } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import type { CatalogueModel } from '@contract/scoring'
import { call } from '../shared/bridge'
import { useActions } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const { use } = defineProps<{ use: CatalogueModel['use']; label: string }>()
const path = defineModel<string | null>({ required: true })
const workspace = useWorkspace()
const { attempt } = useActions()
const models = shallowRef<CatalogueModel[]>([])
const wanted = shallowRef<CatalogueModel>()
const downloading = ref(false)

const current = computed(
  () =>
    wanted.value?.key ??
    models.value.find((model) => model.path && model.path === path.value)?.key ??
    path.value?.split(/[\\/]/).at(-1)
)
const options = computed(() => [
  ...models.value.map(({ key, title, gigabytes, path }) => ({
    value: key,
    label: path ? title : `${title} (${gigabytes} GB download)`
  })),
  { value: 'file', label: 'A GGUF file on this computer…' },
  { value: 'folder', label: 'A folder on this computer…' }
])

async function load(): Promise<void> {
  models.value = (await call('models.list')).filter((model) => model.use === use)
}
void attempt(load)

async function pick(key: string): Promise<void> {
  if (key === 'file' || key === 'folder') {
    const chosen = (await call('files.choose', key)).at(0)
    if (chosen) {
      path.value = chosen
      wanted.value = undefined
    }
    return
  }
  const model = models.value.find((each) => each.key === key)
  ;[path.value, wanted.value] = [model?.path ?? null, model?.path ? undefined : model]
}

async function download({ key }: CatalogueModel): Promise<void> {
  downloading.value = true
  await attempt(async () => {
    if (await workspace.succeeds(await call('models.download', { key }))) await load().then(() => pick(key))
  })
  downloading.value = false
}
</script>

<template>
  <NSelect
    :value="current ?? null"
    :aria-label="label"
    :placeholder="label"
    :title="path"
    :options="options"
    :consistent-menu-width="false"
    @update:value="pick"
  />
  <template v-if="wanted">
    <p class="faint">{{ wanted.purpose }}.</p>
    <NButton :loading="downloading" @click="download(wanted)">Download from huggingface.co</NButton>
  </template>
</template>
