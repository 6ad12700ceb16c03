import type { Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { Estimate, ScoreRequest, ScorerSpec, Trial } from '@contract/scoring'
import { describeAgreement } from '@contract/summaries'
import { counted, grouped } from '@contract/wording'
import { openScorer } from '../../scoring/open'
import type { Item, Scorer } from '../../scoring/scorer'
import { transaction, type Store } from '../../store/database'
import { findScorerId, listScorers, saveFeatures, saveScorer } from '../../store/scores'
import { float32 } from '../csv'
import { requireDataset } from '../market-data'
import { scorersOf } from '../scorers'
import type { TaskContext } from './context'
import { paced } from './pace'
import { featuresOf, itemReader } from './scoring-items'

/** A scorer that gives nothing usable for this many items in a row is not going to. */
const HOPELESS = 20

async function open(context: TaskContext, dataset: Dataset, spec: ScorerSpec): Promise<Scorer> {
  return spec.kind === 'distilled'
    ? (await import('./student')).openStudent(context, dataset, spec)
    : openScorer(spec, context.key)
}

function unscoredCount(store: Store, dataset: Dataset, scorerId: number | null, limit = Infinity): number {
  return Math.min(limit, dataset.news - (listScorers(store, dataset.id).find(({ id }) => id === scorerId)?.scored ?? 0))
}

/** Scores what this scorer has not scored yet, and stores each batch as it is done. */
export async function scoreNews(
  { dataset: name, scorer: spec, limit }: ScoreRequest,
  context: TaskContext
): Promise<void> {
  const { store } = context
  context.report({ stage: 'Loading the scorer', fraction: 0 })
  const dataset = requireDataset(store, name)
  const scorer = await open(context, dataset, spec)
  const [scorerId, read] = [saveScorer(store, scorer.facts), itemReader(store, dataset)]
  const total = unscoredCount(store, dataset, scorerId, limit)
  const advance = paced(context, 'Scoring', total)

  let [afterId, seen, scored, evaluated] = [0, 0, 0, 0]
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
    ;[afterId, seen, scored] = [items[items.length - 1].id, seen + items.length, scored + done.length]
    advance(items.length)
    if (!scored && seen >= HOPELESS && total === unscoredCount(store, dataset, null, limit)) {
      throw new UserError(
        'bad-replies',
        `None of the first ${seen} replies from ${scorer.facts.label} held the five scores. Choose a stronger model.`
      )
    }
  }

  const { label, agreement } = scorer.facts
  const notes = [
    `${label} scored ${counted(scored, 'headline')}; ${grouped(seen - evaluated)} repeated an earlier text.`,
    seen > scored &&
      `${counted(seen - scored, 'headline')} got a reply without the five scores, and will be tried again next time.`,
    agreement && describeAgreement(agreement),
    scorersOf(store, name).find(({ id }) => id === scorerId)?.warning
  ]
  context.commit(() => notes.filter((note) => typeof note === 'string'))
}

/** Seconds for an item, timed on real ones after a first few have paid for the prompt. */
async function timeOf(scorer: Scorer, items: Item[]): Promise<number> {
  const texts = items.slice(0, 2 * scorer.batchSize).map((item) => scorer.textOf(item))
  const [warming, timed] = [texts.slice(0, texts.length >> 1), texts.slice(texts.length >> 1)]
  await scorer.score(warming)
  const began = performance.now()
  await scorer.score(timed)
  return (performance.now() - began) / 1000 / (timed.length || 1)
}

export async function estimate(
  { dataset: name, scorer: spec, limit }: ScoreRequest,
  context: TaskContext
): Promise<Estimate> {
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
  const { encoder, teacher, student } = await (await import('./student')).openSchool(context, dataset, spec)
  const teaching = student ? 0 : Math.min(spec.sample, dataset.news) * (await timeOf(teacher, sample))
  const memoryBytes = (teacher.memoryBytes ?? 0) + (encoder.memoryBytes ?? 0)
  return {
    items: left(student),
    seconds: teaching + left(student) * (await timeOf(encoder, sample)),
    memoryBytes,
    device: teacher.device
  }
}

/** Scores one headline and stores nothing. */
export async function trial(
  { scorer: spec, stock, headline }: Trial,
  context: TaskContext
): Promise<{ label: string; scores: number[] }> {
  const scorer = await openScorer(spec.kind === 'local' ? { ...spec, parallel: 1 } : spec, context.key)
  const [features] = await scorer.score([
    scorer.textOf({ stock, ticker: stock, headline, published: new Date().toISOString().slice(0, 10) })
  ])
  if (!features)
    throw new UserError('bad-replies', `The reply from ${scorer.facts.label} did not hold the five scores.`)
  return { label: scorer.facts.label, scores: Array.from(features, float32) }
}
