import { UserError } from '@contract/errors'
import type { RunEdit } from '@contract/runs'
import { transaction, type Store } from '../../store/database'
import { removeRun } from '../../store/removal'
import { findRun, listRuns, updateRun, type StoredRun } from '../../store/runs'

export function requireRun(store: Store, name: string): StoredRun {
  const run = findRun(store, name)
  if (run) return run
  const known = listRuns(store).map((each) => each.name)
  const remedy = known.length ? `The workspace has: ${known.join(', ')}.` : 'Train one first.'
  throw new UserError('no-such-run', `There is no run named "${name}". ${remedy}`)
}

export function requireTrainedRun(store: Store, name: string): StoredRun {
  const run = requireRun(store, name)
  if (run.status === 'trained') return run
  const state =
    run.status === 'training' ? 'is still training. Wait for it to finish.' : 'was interrupted. Resume it first.'
  throw new UserError('not-trained', `The run "${name}" ${state}`)
}

export function requireFreeName(store: Store, name: string): void {
  const taken = findRun(store, name)
  if (!taken) return
  const remedy = taken.status === 'interrupted' ? 'Resume it, delete it' : 'Delete it'
  throw new UserError('name-taken', `There is already a run named "${name}". ${remedy} or choose another name.`)
}

export function editRun(store: Store, { run, name = run, note }: RunEdit): void {
  transaction(store, () => {
    const found = requireRun(store, run)
    if (name !== run && found.status === 'training')
      throw new UserError('busy', `The run "${run}" is training. Rename it afterwards.`)
    if (name !== run) requireFreeName(store, name)
    updateRun(store, found.id, name, note ?? found.note)
  })
}

export function deleteRun(store: Store, name: string): void {
  const { id, status } = requireRun(store, name)
  if (status === 'training') throw new UserError('busy', `The run "${name}" is training. Cancel it first.`)
  const child = listRuns(store).find((run) => run.parentId === id && run.status !== 'trained')
  if (child)
    throw new UserError(
      'busy',
      `The run "${child.name}" still needs the weights of "${name}". Finish or delete it first.`
    )
  removeRun(store, id)
}
