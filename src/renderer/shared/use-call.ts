import { useDialog, useMessage } from 'naive-ui'
import { shallowReactive, watch } from 'vue'
import type { CallName, Input, Output } from '@contract/calls'
import { toFailure } from '@contract/errors'
import type { ExportRequest } from '@contract/exports'
import { call } from './bridge'

export interface Answer<Value> {
  value?: Value
  error?: string
  loading: boolean
}

/**
 * Asks again whenever the input changes, or whatever `revision` reads. The last answer stays until the next arrives,
 * a late answer to an earlier question is dropped, and no input means no question.
 */
export function useCall<Name extends CallName>(
  name: Name,
  input: () => Input<Name> | false | null | undefined,
  revision?: () => unknown
): Answer<Output<Name>> {
  const answer = shallowReactive<Answer<Output<Name>>>({ loading: false })
  const ask = call as (name: Name, input: Input<Name>) => Promise<Output<Name>>
  watch(
    () => JSON.stringify([input(), revision?.()]),
    async (_, __, onCleanup) => {
      let stale = false as boolean
      onCleanup(() => (stale = true))
      const question = input()
      answer.loading = Boolean(question)
      const outcome = question
        ? await ask(name, question).then(
            (value) => ({ value }),
            (error: unknown) => ({ error: toFailure(error).message })
          )
        : {}
      if (!stale) Object.assign(answer, { value: undefined, error: undefined, loading: false }, outcome)
    },
    { immediate: true }
  )
  return answer
}

/** For what a button does: a failure, or the path of a saved file, is shown as a message. */
export function useActions() {
  const [message, dialog] = [useMessage(), useDialog()]
  async function attempt(action: () => Promise<unknown>): Promise<void> {
    await action().catch((error: unknown) => message.error(toFailure(error).message, { duration: 10_000 }))
  }
  const save = (write: () => Promise<string | null>) =>
    attempt(async () => {
      const path = await write()
      if (path) message.success(`Saved ${path}`)
    })
  /** Asks before something that is hard to take back. */
  function confirm(verb: string, title: string, content: string, action: () => Promise<unknown>): void {
    dialog.warning({
      title,
      content,
      positiveText: verb,
      negativeText: 'Cancel',
      onPositiveClick: () => attempt(action)
    })
  }
  return { attempt, confirm, save, exportFile: (request: ExportRequest) => save(() => call('files.export', request)) }
}
