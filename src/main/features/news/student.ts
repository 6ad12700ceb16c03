import { isEqual, omit, uniqBy } from 'es-toolkit'
import { SCORE_NAMES, type Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { ScorerFacts, SpecOf } from '@contract/scoring'
import type { TaskContext } from '../../jobs/context'
import { paced } from '../../jobs/pace'
import { Random } from '../../numerics/random'
import { distil, distilledScorer, withWordScores } from '../../scoring/distillation'
import { openOnnxEncoder } from '../../scoring/onnx-encoder'
import { openScorer } from '../../scoring/open'
import { watchReplies } from '../../scoring/replies'
import { digestOf, keyOf, type Scorer } from '../../scoring/scorer'
import { ALL_WORD_RULES, openWordScorer } from '../../scoring/word-scorer'
import { toBlob, type Store } from '../../store/database'
import { listScorers, readWeights, saveRecipe, saveScorer } from '../../store/scores'
import { splitOf } from '../data/split'
import { featuresOf, itemReader } from './scoring-items'

const MIN_EXAMPLES = 50

/** The encoder with each set of word rules: a student goes on reading the word scores that it was taught with. */
async function openEncoders(spec: SpecOf<'distilled'>): Promise<Scorer[]> {
  const embedder = await openOnnxEncoder(spec.encoder)
  return ALL_WORD_RULES.map((rules) => withWordScores(embedder, openWordScorer(rules)))
}

/** It needs no teacher. Nothing if the encoder is no longer the one that it was taught on. */
export async function reopenStudent(
  store: Store,
  scorerId: number,
  facts: ScorerFacts,
  spec: SpecOf<'distilled'>
): Promise<Scorer | undefined> {
  const encoder = (await openEncoders(spec)).find((each) => keyOf(each.facts) === facts.provenance.encoder)
  return encoder && distilledScorer(encoder, readWeights(store, scorerId), facts)
}

/** A teacher and an encoder, with the student that they have already made for this data set, if they have. */
export async function openDistillation({ store, key }: TaskContext, dataset: Dataset, spec: SpecOf<'distilled'>) {
  const encoders = await openEncoders(spec)
  const teacher = watchReplies(await openScorer(spec.teacher, key))
  const scorers = listScorers(store, dataset.id)
  const candidates = encoders.map((encoder) => {
    const origin = { teacher: keyOf(teacher.facts), encoder: keyOf(encoder.facts), sample: String(spec.sample) }
    const known = scorers.find(({ provenance }) => isEqual(omit(provenance, ['weights']), origin))
    return { encoder, teacher, origin, student: known && distilledScorer(encoder, readWeights(store, known.id), known) }
  })
  return candidates.find(({ student }) => student) ?? candidates[0]
}

/** The teacher scores a sample of the training days' headlines, and the encoder learns to imitate it. */
export async function openStudent(context: TaskContext, dataset: Dataset, spec: SpecOf<'distilled'>): Promise<Scorer> {
  const { store } = context
  const { encoder, teacher, origin, student } = await openDistillation(context, dataset, spec)
  if (student) return teacher.dispose().then(() => student)

  // Until there is a student, only the teacher can remember a distillation that is paused.
  saveRecipe(store, saveScorer(store, teacher.facts), spec)
  const fittedUntil = splitOf(store, dataset).train.to
  const items = itemReader(store, dataset)(null, { before: Date.parse(fittedUntil) }).toArray()
  // One headline about several stocks must not be on both sides of the test.
  const sample = uniqBy(Random.seeded(0).shuffled(items), ({ headline }) => headline).slice(0, spec.sample)
  const scores = await featuresOf(
    store,
    teacher,
    sample,
    paced(context, `${teacher.facts.label} is scoring a sample`, sample.length)
  )
  await teacher.dispose()

  context.report({ stage: 'Teaching the encoder', fraction: 0 })
  const embeddings = await encoder.score(sample.map((item) => encoder.textOf(item)))
  const examples = scores.flatMap((each, index) =>
    each ? { scores: each, embedding: embeddings[index] as Float32Array } : []
  )
  if (examples.length < MIN_EXAMPLES) {
    teacher.requireSomeScores()
    throw new UserError(
      'too-few-items',
      `Only ${examples.length} headlines of the training days could be scored, and ${MIN_EXAMPLES} are needed. Use the model itself.`
    )
  }
  const { weights, agreement } = distil(examples)
  const facts: ScorerFacts = {
    kind: 'distilled',
    label: `Distilled from ${teacher.facts.label}`,
    width: SCORE_NAMES.length,
    knowsUntil: [teacher.facts.knowsUntil, encoder.facts.knowsUntil].sort().at(-1),
    fittedUntil,
    agreement,
    provenance: { ...origin, weights: digestOf(toBlob(weights)) }
  }
  saveScorer(store, facts, weights)
  return distilledScorer(encoder, weights, facts)
}
