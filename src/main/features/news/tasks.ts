import type { Dataset } from '@contract/datasets'
import type { ScoringCost, ScoreRequest, ScorerSpec, HeadlineRequest } from '@contract/scoring'
import { describeAgreement } from '@contract/summaries'
import { counted, grouped } from '@contract/wording'
import { float32 } from '../../formats/csv'
import type { TaskContext } from '../../jobs/context'
import { paced } from '../../jobs/pace'
import { openScorer } from '../../scoring/open'
import { watchReplies } from '../../scoring/replies'
import type { Item, Scorer } from '../../scoring/scorer'
import { FIRST_WORD_RULES, openWordScorer } from '../../scoring/word-scorer'
import { transaction, type Store } from '../../store/database'
import { findScorerId, hasRunWith, listScorers, saveFeatures, saveRecipe, saveScorer } from '../../store/scores'
import { requireDataset } from '../data/market-data'
import { scorersOf } from './scorers'
import { featuresOf, itemReader } from './scoring-items'

async function open(context: TaskContext, dataset: Dataset, spec: ScorerSpec): Promise<Scorer> {
  return spec.kind === 'distilled'
    ? (await import('./student')).openStudent(context, dataset, spec)
    : openScorer(spec, context.key)
}

function unscoredCount(store: Store, dataset: Dataset, scorerId: number | null, limit = Infinity): number {
  return Math.min(limit, dataset.news - (listScorers(store, dataset.id).find(({ id }) => id === scorerId)?.scored ?? 0))
}

/** Scores what this scorer has not scored yet, and stores each batch as it is done. */
async function scoreRest(
  context: TaskContext,
  dataset: Dataset,
  opened: Scorer,
  { scorer: spec, limit }: ScoreRequest
) {
  const { store } = context
  const scorer = watchReplies(opened)
  const scorerId = saveScorer(store, scorer.facts)
  saveRecipe(store, scorerId, spec)
  const read = itemReader(store, dataset)
  const total = unscoredCount(store, dataset, scorerId, limit)
  const advance = paced(context, 'Scoring', total)

  let afterId = 0
  let seen = 0
  let scored = 0
  let evaluated = 0
  while (seen < total) {
    const items = read(scorerId, {
      scored: false,
      afterId,
      page: { offset: 0, limit: Math.min(scorer.batchSize, total - seen) }
    }).toArray()
    if (!items.length) break
    const results = await featuresOf(store, scorer, items, (count) => (evaluated += count))
    const done = results.flatMap((features, index) => (features ? { id: items[index].id, features } : []))
    transaction(store, () => saveFeatures(store, dataset.id, scorerId, done))
    afterId = items[items.length - 1].id
    seen = seen + items.length
    scored = scored + done.length
    advance(items.length)
  }
  scorer.requireSomeScores()
  return { scorerId, seen, scored, evaluated }
}

export async function scoreNews(request: ScoreRequest, context: TaskContext): Promise<void> {
  const { dataset: name, scorer: spec } = request
  const { store } = context
  context.report({ stage: 'Loading the scorer', fraction: 0 })
  const dataset = requireDataset(store, name)
  const scorer = await open(context, dataset, spec)
  if (spec.kind === 'words') {
    // A run reads only the scorer that it was trained with, so the earlier rules keep up while one needs them.
    const earlier = openWordScorer(FIRST_WORD_RULES)
    if (hasRunWith(store, dataset.id, findScorerId(store, earlier.facts)))
      await scoreRest(context, dataset, earlier, request)
  }
  const { scorerId, seen, scored, evaluated } = await scoreRest(context, dataset, scorer, request)

  const { label, agreement } = scorer.facts
  const share = scored < seen ? `only ${grouped(scored)} of ${counted(seen, 'headline')}` : counted(scored, 'headline')
  const notes = [
    `${label} scored ${share}; ${grouped(seen - evaluated)} repeated an earlier text.`,
    scored < seen &&
      `Warning: ${counted(seen - scored, 'headline')} got a reply without the five scores. Score again to retry, or choose a stronger model.`,
    agreement && describeAgreement(agreement),
    scorersOf(store, name).find(({ id }) => id === scorerId)?.warning
  ]
  context.commit(() => notes.filter((note) => typeof note === 'string'))
}

/** Seconds for an item, timed on real ones after a first few have paid for the prompt. */
async function timeOf(scorer: Scorer, items: Item[]): Promise<number> {
  const texts = items.slice(0, 2 * scorer.batchSize).map((item) => scorer.textOf(item))
  const warmUp = texts.slice(0, texts.length >> 1)
  const timed = texts.slice(texts.length >> 1)
  const watched = watchReplies(scorer)
  await watched.score(warmUp)
  const began = performance.now()
  await watched.score(timed)
  const seconds = (performance.now() - began) / 1000
  watched.requireSomeScores()
  return seconds / (timed.length || 1)
}

export async function estimateCost(
  { dataset: name, scorer: spec, limit }: ScoreRequest,
  context: TaskContext
): Promise<ScoringCost> {
  const { store } = context
  const dataset = requireDataset(store, name)
  const sample = itemReader(store, dataset)(null, {
    share: Math.min(1, 400 / dataset.news),
    page: { offset: 0, limit: 200 }
  }).toArray()
  const left = (scorer?: Scorer) =>
    unscoredCount(store, dataset, scorer ? findScorerId(store, scorer.facts) : null, limit)
  if (spec.kind !== 'distilled') {
    const scorer = await openScorer(spec, context.key)
    return {
      items: left(scorer),
      seconds: left(scorer) * (await timeOf(scorer, sample)),
      memoryBytes: scorer.memoryBytes,
      device: scorer.device
    }
  }
  const { encoder, teacher, student } = await (await import('./student')).openDistillation(context, dataset, spec)
  const samplingSeconds = student ? 0 : Math.min(spec.sample, dataset.news) * (await timeOf(teacher, sample))
  const memoryBytes = (teacher.memoryBytes ?? 0) + (encoder.memoryBytes ?? 0)
  return {
    items: left(student),
    seconds: samplingSeconds + left(student) * (await timeOf(encoder, sample)),
    memoryBytes,
    device: teacher.device
  }
}

/** Scores one headline and stores nothing. */
export async function scoreHeadline(
  { scorer: spec, stock, headline }: HeadlineRequest,
  context: TaskContext
): Promise<{ label: string; scores: number[] }> {
  const scorer = watchReplies(await openScorer(spec.kind === 'local' ? { ...spec, parallel: 1 } : spec, context.key))
  const [features] = await scorer.score([
    scorer.textOf({ stock, ticker: stock, headline, published: new Date().toISOString().slice(0, 10) })
  ])
  scorer.requireSomeScores()
  return { label: scorer.facts.label, scores: Array.from(features ?? [], float32) }
}
