import { until } from '@vueuse/core'
import { once } from 'es-toolkit'
import { useDialog, useMessage } from 'naive-ui'
import { computed, nextTick, onScopeDispose, reactive, ref, shallowReactive, shallowRef, watch, type Ref } from 'vue'
import type { CallName, Input, Output } from '@contract/calls'
import { toFailure } from '@contract/errors'
import type { ExportRequest } from '@contract/exports'
import { call } from './bridge'
import { JobFailure, useJobNotices } from './job-notices'

export interface Answer<Value> {
  /** To show. It may still be the answer to an earlier question, so that the screen does not flicker. */
  readonly value?: Value
  /** To act on, or to build another question from: only ever the answer to the question as it is now. */
  readonly current?: Value
  readonly outdated: boolean
  readonly error?: string
  readonly loading: boolean
}

/** Of every answer in view, whether it is to an earlier question. */
const answersInView = shallowReactive(new Set<Readonly<Ref<boolean>>>())
const allAreCurrent = () => ![...answersInView].some((outdated) => outdated.value)

/**
 * Asks again whenever the input changes, or whatever `revision` reads. A late answer to an earlier question is dropped,
 * and no input means no question.
 */
export function useCall<Name extends CallName>(
  name: Name,
  input: () => Input<Name> | false | null | undefined,
  revision?: () => unknown
): Answer<Output<Name>> {
  const ask = call as (name: Name, input: Input<Name>) => Promise<Output<Name>>
  const question = computed(() => JSON.stringify(input() || null))
  const last = shallowRef<{ question?: string; value?: Output<Name>; error?: string }>({})
  const loading = ref(false)
  const isCurrent = computed(() => last.value.question === question.value)
  const outdated = computed(() => !isCurrent.value && last.value.value !== undefined)
  answersInView.add(outdated)
  onScopeDispose(() => answersInView.delete(outdated))

  watch(
    () => question.value + JSON.stringify([revision?.()]),
    async (_, __, onCleanup) => {
      let replaced = false as boolean
      onCleanup(() => (replaced = true))
      const asked = question.value
      const request = input()
      loading.value = Boolean(request)
      const outcome = request
        ? await ask(name, request).then(
            (value) => ({ value }),
            (error: unknown) => ({ error: toFailure(error).message })
          )
        : {}
      if (replaced) return
      last.value = { question: asked, ...outcome }
      loading.value = false
    },
    { immediate: true }
  )
  return reactive({
    value: computed(() => last.value.value),
    current: computed(() => (isCurrent.value ? last.value.value : undefined)),
    error: computed(() => (isCurrent.value ? last.value.error : undefined)),
    outdated,
    loading
  })
}

/** `run` does nothing while an earlier call of it is under way. */
export function useExclusive<Args extends unknown[]>(action: (...args: Args) => Promise<unknown>) {
  const busy = ref(false)
  async function run(...args: Args): Promise<void> {
    if (busy.value) return
    busy.value = true
    await action(...args).finally(() => (busy.value = false))
  }
  return reactive({ run, busy })
}

/** For what a button does: a failure, or the path of a saved file, is shown as a message. */
export function useActions() {
  const message = useMessage()
  const dialog = useDialog()
  const notices = useJobNotices()

  async function attempt(action: () => Promise<unknown>): Promise<void> {
    await action().catch((error: unknown) => {
      if (error instanceof JobFailure) notices.announce(error.job)
      else message.error(toFailure(error).message, { duration: 10_000 })
    })
  }

  /** Waits until the screen has caught up with its controls, so `write` must read what it saves when it is called. */
  async function writeShown(write: () => Promise<string | null>): Promise<void> {
    await until(allAreCurrent).toBe(true)
    await nextTick()
    const path = await write()
    if (path) message.success(`Saved ${path}`)
  }
  const saving = useExclusive(writeShown)
  const save = (write: () => Promise<string | null>) => attempt(() => saving.run(write))

  /** Asks before something that is hard to take back. */
  function confirm(verb: string, title: string, content: string, action: () => Promise<unknown>): void {
    dialog.warning({
      title,
      content,
      positiveText: verb,
      negativeText: 'Cancel',
      onPositiveClick: once(() => void attempt(action))
    })
  }
  return { attempt, confirm, save, exportFile: (request: ExportRequest) => save(() => call('files.export', request)) }
}
