import { UserError } from '@contract/errors'
import { grouped } from '@contract/wording'
import type { Item, Scorer } from './scorer'

/** After this many useless replies in a row, it is time to ask whether the fault is the scorer's. */
const SUSPICIOUS = 20
const EASY_ITEM: Item = { stock: 'Acme', ticker: 'ACME', headline: 'Acme doubles its profit', published: '2012-03-01' }

export interface WatchedScorer extends Scorer {
  /** Throws if there were replies and none held scores. */
  requireSomeScores(): void
}

/** Gives up on a scorer that has stopped giving scores, but not on one that has only met a stretch of hard headlines. */
export function watchReplies(scorer: Scorer): WatchedScorer {
  let usable = 0
  let uselessInARow = 0
  let nextCheck = SUSPICIOUS

  function failure(): UserError {
    const { label } = scorer.facts
    const cause =
      uselessInARow === 1
        ? `The reply from ${label} did not hold the five scores`
        : `None of the last ${grouped(uselessInARow)} replies from ${label} held the five scores`
    return new UserError(
      'bad-replies',
      `${cause}. Check the model's name, or choose a stronger one. Earlier scores are kept.`
    )
  }

  return {
    ...scorer,
    async score(texts) {
      if (uselessInARow >= nextCheck) {
        const [scores] = await scorer.score([scorer.textOf(EASY_ITEM)])
        if (!scores) throw failure()
        nextCheck = uselessInARow + SUSPICIOUS
      }
      const results = await scorer.score(texts)
      for (const features of results) {
        usable += Number(features !== null)
        uselessInARow = features ? 0 : uselessInARow + 1
        if (features) nextCheck = SUSPICIOUS
      }
      return results
    },
    requireSomeScores() {
      if (uselessInARow && !usable) throw failure()
    }
  }
}
