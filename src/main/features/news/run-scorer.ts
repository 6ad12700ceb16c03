import { openScorer } from '../../scoring/open'
import { keyOf, type Scorer } from '../../scoring/scorer'
import { ALL_WORD_RULES, openWordScorer } from '../../scoring/word-scorer'
import type { Store } from '../../store/database'
import type { StoredRun } from '../../store/runs'
import { cannotReopen, recipeOfRun } from './recipes'

/** Opens the very scorer that a run learned from, so that new headlines mean to it what the old ones did. */
export async function openRunScorer(store: Store, run: StoredRun, key?: string): Promise<Scorer> {
  const { scorerId, facts, recipe } = recipeOfRun(store, run)
  const isSame = (scorer: Scorer) => keyOf(scorer.facts) === keyOf(facts)
  const scorer =
    recipe.kind === 'words'
      ? ALL_WORD_RULES.map((rules) => openWordScorer(rules)).find(isSame)
      : recipe.kind === 'distilled'
        ? await (await import('./student')).reopenStudent(store, scorerId, facts, recipe)
        : await openScorer(recipe, key)
  if (scorer && isSame(scorer)) return scorer
  await scorer?.dispose()
  throw cannotReopen(
    run,
    `${facts.label} has changed since, and would give other scores`,
    'Put the earlier one back, or score again and train a new run.'
  )
}
