import { minBy } from 'es-toolkit'
import { CholeskyDecomposition, Matrix } from 'ml-matrix'
import { sampleCorrelation } from 'simple-statistics'
import { SCORE_NAMES, SCORE_SCALES } from '@contract/datasets'
import type { ScorerFacts } from '@contract/scoring'
import type { Scorer } from './scorer'

/** Of the examples, one in this many tests the student, and one in this many of the rest chooses its penalty. */
const HELD_OUT = 5
/** As multiples of the mean variance of an embedding's features. */
const PENALTIES = [3, 10, 30, 100, 300, 1000]

export interface TeacherExample {
  embedding: Float32Array
  scores: Float32Array
}

/** Ridge regressions from embeddings to scores, one for each penalty. Each is [feature and then a constant, score]. */
function ridges(examples: TeacherExample[], penalties: number[]): Float32Array[] {
  const [x, y] = [examples.map(({ embedding }) => embedding), examples.map(({ scores }) => scores)].map(
    (rows) => new Matrix(rows)
  )
  const xMean = x.mean('column')
  const yMean = y.mean('column')
  const xTransposed = x.subRowVector(xMean).transpose()
  const gram = xTransposed.mmul(x)
  const cross = xTransposed.mmul(y.subRowVector(yMean))
  const unit = gram.trace() / gram.rows / examples.length || 1
  return penalties.map((penalty) => {
    const slopes = new CholeskyDecomposition(Matrix.eye(gram.rows, gram.rows, penalty * unit).add(gram)).solve(cross)
    const constant = Matrix.rowVector(yMean).sub(Matrix.rowVector(xMean).mmul(slopes))
    return Float32Array.from([...slopes.to1DArray(), ...constant.to1DArray()])
  })
}

function predictScores(weights: Float32Array, embedding: Float32Array): Float32Array {
  const count = SCORE_NAMES.length
  return Float32Array.from(SCORE_NAMES, (name, score) => {
    let total = weights[embedding.length * count + score]
    for (let feature = 0; feature < embedding.length; feature++)
      total += embedding[feature] * weights[feature * count + score]
    return Math.min(SCORE_SCALES[name][1], Math.max(SCORE_SCALES[name][0], total))
  })
}

function agreementOf(weights: Float32Array, examples: TeacherExample[]): (number | null)[] {
  const predicted = examples.map(({ embedding }) => predictScores(weights, embedding))
  return SCORE_NAMES.map((_, score) => {
    const correlation = sampleCorrelation(
      predicted.map((scores) => scores[score]),
      examples.map(({ scores }) => scores[score])
    )
    return Number.isFinite(correlation) ? correlation : null
  })
}

/** Fits the student's last layer. `examples` are in random order, and those that test it play no part in the fit. */
export function distil(examples: TeacherExample[]): { weights: Float32Array; agreement: ScorerFacts['agreement'] } {
  const split = (all: TeacherExample[]) => [
    all.slice(Math.floor(all.length / HELD_OUT)),
    all.slice(0, Math.floor(all.length / HELD_OUT))
  ]
  const [development, test] = split(examples)
  const [train, valid] = split(development)
  const losses = ridges(train, PENALTIES).map(
    (weights) => -agreementOf(weights, valid).reduce((sum: number, each) => sum + (each ?? 0), 0)
  )
  const [weights] = ridges(development, [minBy(PENALTIES, (penalty) => losses[PENALTIES.indexOf(penalty)]) as number])
  return { weights, agreement: { items: test.length, correlations: agreementOf(weights, test) } }
}

export function distilledScorer(encoder: Scorer, weights: Float32Array, facts: ScorerFacts): Scorer {
  return {
    ...encoder,
    facts,
    score: async (texts) =>
      (await encoder.score(texts)).map((embedding) => embedding && predictScores(weights, embedding))
  }
}

/**
 * What the student reads: the embedding, and the word list's scores after it. An encoder places "rises" next to "falls",
 * and a few hundred examples are too few to pull them apart.
 */
export function withWordScores(encoder: Scorer, words: Scorer): Scorer {
  return {
    ...encoder,
    facts: { ...encoder.facts, provenance: { ...encoder.facts.provenance, ...words.facts.provenance } },
    textOf: (item) => JSON.stringify([encoder.textOf(item), words.textOf(item)]),
    async score(texts) {
      const pairs = texts.map((text) => JSON.parse(text) as string[])
      const [embeddings, scores] = await Promise.all(
        [encoder, words].map((each, side) => each.score(pairs.map((pair) => pair[side])))
      )
      return embeddings.map(
        (embedding, index) => embedding && Float32Array.of(...embedding, ...(scores[index] as Float32Array))
      )
    }
  }
}
