import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { PriorSpellings } from '@contract/calls/priors'
import type { PriorVersion, Statement } from '@contract/priors'
import { call } from '../shared/bridge'
import type { Edit } from './drafts'

const FIRST_NAME = 'My prior'

/** The prior being edited for one data set. Every step, an undo included, is saved as a new version before it shows. */
export function usePriorEditor(dataset: string) {
  return defineStore(`prior of ${dataset}`, () => {
    const name = useLocalStorage(`prior of ${dataset}`, '')
    const priors = shallowRef<PriorVersion[]>([])
    const version = shallowRef(0)
    const statements = shallowRef<Statement[]>([])
    /** Each entry is the prior on the other side of a change. */
    const undoable = shallowRef<Edit[]>([])
    const redoable = shallowRef<Edit[]>([])

    // Steps run in order, each on the result of the last, however fast they are asked for.
    let queue: Promise<unknown> = Promise.resolve()
    function inTurn(step: () => Promise<void>): Promise<void> {
      const result = queue.then(step)
      queue = result.catch(() => undefined)
      return result
    }

    async function load(wanted: string): Promise<void> {
      priors.value = await call('priors.list', { dataset })
      const latest = priors.value.find((prior) => prior.name === wanted) ?? priors.value.at(0)
      if (latest?.name === name.value && latest.version === version.value) return
      statements.value = latest ? (await call('priors.read', { dataset, prior: latest.name })).statements : []
      name.value = latest?.name ?? FIRST_NAME
      version.value = latest?.version ?? 0
      undoable.value = []
      redoable.value = []
    }

    async function save(edit: Edit): Promise<Edit> {
      const reverse = { change: edit.change, statements: statements.value }
      try {
        version.value = (
          await call('priors.save', { dataset, prior: name.value, base: version.value, ...edit })
        ).version
        statements.value = edit.statements
      } finally {
        await load(name.value)
      }
      return reverse
    }

    const edit = (make: (current: Statement[]) => Edit | Promise<Edit>) =>
      inTurn(async () => {
        const reverse = await save(await make(statements.value))
        undoable.value = [...undoable.value, reverse]
        redoable.value = []
      })

    const travel = (word: string, from: typeof undoable, to: typeof undoable) =>
      inTurn(async () => {
        const step = from.value.at(-1)
        if (!step) return
        const reverse = await save({ ...step, change: `${word}: ${step.change}` })
        from.value = from.value.slice(0, -1)
        to.value = [...to.value, { ...reverse, change: step.change }]
      })

    const create = (prior: string, copied: Statement[]) =>
      inTurn(async () => {
        const change = copied.length ? `Copied from ${name.value}` : 'Created'
        await load((await call('priors.save', { dataset, prior, base: 0, change, statements: copied })).name)
      })

    const importFile = (file: string, answers: PriorSpellings) =>
      inTurn(async () => {
        const before = statements.value
        const earlier = undoable.value
        const { change } = await call('priors.import', { dataset, prior: name.value, file, ...answers })
        await load(name.value)
        undoable.value = [...earlier, { change, statements: before }]
      })

    return {
      ...{ name, priors, version, statements, undoable, redoable, edit, create, importFile },
      open: (wanted?: string) => inTurn(() => load(wanted ?? name.value)),
      undo: () => travel('Undo', undoable, redoable),
      redo: () => travel('Redo', redoable, undoable),
      restore: (earlier: number) =>
        edit(async () => ({
          change: `Restored version ${earlier}`,
          statements: (await call('priors.read', { dataset, prior: name.value, version: earlier })).statements
        }))
    }
  })()
}
