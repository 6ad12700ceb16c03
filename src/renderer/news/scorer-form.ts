import { defineStore } from 'pinia'
import { computed, reactive, ref } from 'vue'
import { serverAddress, type ScorerSpec, type HeadlineRequest } from '@contract/scoring'
import { call } from '../shared/bridge'
import { anyRefused } from '../shared/typed-values'

type Source = Exclude<ScorerSpec['kind'], 'distilled'>

/** The scorer that the user is setting up. It starts as the one last used. */
export const useScorerForm = defineStore('scorer form', () => {
  const form = reactive({
    source: ref<Source>('words'),
    model: null as string | null,
    embedder: null as string | null,
    url: '',
    remoteModel: '',
    perMinute: null as number | null,
    parallel: null as number | null,
    numbers: false,
    withTime: false,
    distil: false,
    encoder: null as string | null,
    sample: 2000,
    key: ''
  })

  const urlProblem = computed(() =>
    form.url ? serverAddress.safeParse(form.url.trim()).error?.issues[0].message : undefined
  )

  /** What reads a headline itself. Undefined until the form is complete. */
  const reader = computed((): HeadlineRequest['scorer'] | undefined => {
    const prompting = { answers: form.numbers ? 'numbers' : 'words', withTime: form.withTime } as const
    if (form.source === 'words') return { kind: 'words' }
    if (anyRefused(form.parallel, form.source === 'endpoint' && form.perMinute)) return undefined
    if (form.source === 'local' && form.model)
      return { kind: 'local', model: form.model, parallel: form.parallel ?? undefined, ...prompting }
    if (form.source !== 'endpoint' || !form.url || urlProblem.value || !form.remoteModel.trim()) return undefined
    return {
      kind: 'endpoint',
      url: form.url.trim(),
      model: form.remoteModel.trim(),
      parallel: form.parallel ?? 4,
      perMinute: form.perMinute ?? undefined,
      ...prompting
    }
  })

  const spec = computed((): ScorerSpec | undefined => {
    if (form.source === 'embedding') return form.embedder ? { kind: 'embedding', model: form.embedder } : undefined
    const teacher = reader.value
    if (!form.distil || !teacher || teacher.kind === 'words') return teacher
    return form.encoder && !anyRefused(form.sample)
      ? { kind: 'distilled', teacher, encoder: form.encoder, sample: form.sample }
      : undefined
  })

  function fill(last: ScorerSpec): void {
    if (last.kind === 'distilled') {
      Object.assign(form, { distil: true, encoder: last.encoder, sample: last.sample })
      return fill(last.teacher)
    }
    form.source = last.kind
    if (last.kind === 'embedding') form.embedder = last.model
    if (last.kind === 'local') form.model = last.model
    if (last.kind === 'endpoint')
      Object.assign(form, { url: last.url, remoteModel: last.model, perMinute: last.perMinute ?? null })
    if ('answers' in last)
      Object.assign(form, {
        numbers: last.answers === 'numbers',
        withTime: last.withTime,
        parallel: last.parallel ?? null
      })
  }
  void call('scoring.lastUsed').then((last) => last && fill(last))

  /** Moves a typed key to the keychain. It is for one server, so it waits until that is the scorer. */
  async function saveKey(): Promise<void> {
    if (!form.key || form.source !== 'endpoint') return
    await call('scoring.saveKey', { url: form.url.trim(), key: form.key })
    form.key = ''
  }

  return { form, urlProblem, reader, spec, saveKey }
})
