import { existsSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { UserError } from '@contract/errors'
import type { ScorerSpec } from '@contract/scoring'
import { CATALOGUE } from '../../scoring/catalogue'
import type { Store } from '../../store/database'
import type { StoredRun } from '../../store/runs'
import { lastUsedScorerId, readScorer } from '../../store/scores'
import { modelFolder } from './scoring'

// A recipe is the ScorerSpec that a scorer was last opened with. It never holds a key.

/** The files and folders that a scorer would read. */
export function pathsOf(spec: ScorerSpec): string[] {
  if (spec.kind === 'distilled') return [spec.encoder, ...pathsOf(spec.teacher)]
  return spec.kind === 'local' || spec.kind === 'embedding' ? [resolve(spec.model)] : []
}

/** A downloaded model moves with its workspace. */
function relocated<Spec extends ScorerSpec>(store: Store, spec: Spec): Spec {
  function locate(path: string): string {
    const isDownloaded = basename(dirname(path)) === 'models' && Object.hasOwn(CATALOGUE, basename(path))
    return isDownloaded && !existsSync(path) ? modelFolder(store, basename(path)) : path
  }
  if (spec.kind === 'distilled')
    return { ...spec, encoder: locate(spec.encoder), teacher: relocated(store, spec.teacher) }
  return spec.kind === 'local' || spec.kind === 'embedding' ? { ...spec, model: locate(spec.model) } : spec
}

/** That of the scorer that was last put to work, on any data set. */
export function lastRecipe(store: Store): ScorerSpec | null {
  const scorerId = lastUsedScorerId(store)
  const recipe = scorerId === undefined ? null : readScorer(store, scorerId).recipe
  return recipe && relocated(store, recipe)
}

export const cannotReopen = (run: StoredRun, cause: string, remedy: string): UserError =>
  new UserError('no-scorer', `The scorer of the run "${run.name}" cannot be opened: ${cause}. ${remedy}`)

/** How to open the scorer that a run learned from, or an error that says what is missing. It loads no model. */
export function recipeOfRun(store: Store, run: StoredRun) {
  if (run.scorerId === null) throw cannotReopen(run, 'the run reads prices only', 'It needs no scores.')
  const { facts, recipe: stored } = readScorer(store, run.scorerId)
  if (facts.kind === 'imported')
    throw cannotReopen(run, 'its scores came with the data', 'Import new headlines with their scores.')
  if (!stored)
    throw cannotReopen(run, `an earlier version did not record where ${facts.label} is`, 'Score with it once more.')

  const recipe = relocated(store, stored.kind === 'distilled' && facts.kind !== 'distilled' ? stored.teacher : stored)
  // A student no longer needs its teacher.
  const missing = (recipe.kind === 'distilled' ? [recipe.encoder] : pathsOf(recipe)).find((path) => !existsSync(path))
  if (missing)
    throw cannotReopen(run, `${missing} is missing`, 'Put it back, or score with it once from where it is now.')
  return { scorerId: run.scorerId, facts, recipe }
}
