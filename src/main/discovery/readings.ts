import * as tf from '@tensorflow/tfjs-core'
import type { Span } from '../market/split'
import { batchShapes, buildBatch } from '../training/batches'
import type { Problem } from '../training/problem'
import type { Arrays, Engine, Program } from '../training/program'

/** What one trained member makes of each stock's days, up to the test period. Each matrix is [stock, day]. */
export interface Reading {
  days: number
  /** What the stock passes on to its followers, signed to grow with its return or, failing that, with its size. */
  signal: Float32Array
  /** The signal, less the part of it that earlier days had foretold. */
  surprise: Float32Array
  /** The stock's return as the model weighs it: without what all stocks shared that day, and with outliers damped. */
  response: Float32Array
  /** The part of the response that the model left unexplained. */
  noise: Float32Array
  labelled: Float32Array
}

function readingProgram({ model, fixed }: Problem, days: number): Program {
  const { lags } = model.settings
  return {
    inputs: { ...batchShapes(model.sizes, { lags, stretches: 1, stretchDays: days }), training: [1, days] },
    state: { ...model.parameters.shapes, ...fixed.shapes },
    run(batch, values) {
      const { probability, weights } = model.posterior(values)
      const { logit, returns } = model.predict(values, batch, tf.mul(probability, weights))
      if (!returns) throw new Error('Evidence needs a model that fits returns')
      const known = tf.mul(batch.labelled, batch.training)
      const trainingMean = (x: tf.Tensor) =>
        tf.div(tf.sum(tf.mul(x, known), 1, true), tf.add(tf.sum(known, 1, true), 1e-6))

      // One step of Fisher scoring turns the likelihood's gradient into a residual.
      const misfitOf = (expected: tf.Tensor) =>
        model.misfit(values, batch, { logit, returns: { ...returns, expected } })
      const pull = tf.neg(tf.grad(misfitOf)(returns.expected))
      const noise = tf.div(pull, tf.add(trainingMean(tf.square(pull)), 1e-6))

      // The history ends a day before the targets do. No target would read the missing day.
      const history = tf.reshape(returns.signal, [model.sizes.stocks, -1])
      const raw = tf.pad(tf.slice(history, [0, lags], [-1, -1]), [
        [0, 0],
        [0, 1]
      ])
      const size = tf.abs(batch.moves)
      const [withMove, withSize] = [batch.moves, tf.sub(size, trainingMean(size))].map((x) =>
        trainingMean(tf.mul(raw, x))
      )
      const sign = tf.sub(tf.mul(tf.step(tf.add(withMove, withSize)), 2), 1)
      const foretold = tf.mul(tf.mul(returns.fromPrices, batch.labelled), withMove)
      const response = tf.mul(tf.add(returns.fromPrices, noise), batch.labelled)
      return { outputs: { signal: tf.mul(raw, sign), surprise: tf.mul(tf.sub(raw, foretold), sign), response, noise } }
    }
  }
}

/** Turns over each stock's signal that runs against the model's, so that the two members' effects can be averaged. */
export function alignedWith(model: Reading, reading: Reading, { start, end }: Span): Reading {
  const [signal, surprise] = [reading.signal.slice(), reading.surprise.slice()]
  for (let row = 0; row < signal.length; row += reading.days) {
    let agreement = 0
    for (let cell = row + start; cell < row + end; cell++) agreement += signal[cell] * model.signal[cell]
    if (agreement >= 0) continue
    for (let cell = row; cell < row + reading.days; cell++)
      [signal[cell], surprise[cell]] = [-signal[cell], -surprise[cell]]
  }
  return { ...reading, signal, surprise }
}

export async function readMembers(
  engine: Engine,
  members: { problem: Problem; weights: () => Arrays }[]
): Promise<Reading[]> {
  const [
    {
      problem: { model, spans, fixed }
    }
  ] = members
  const days = spans.valid.end
  const program = await engine.compile(readingProgram(members[0].problem, days))
  const layout = { lags: model.settings.lags, stretches: 1, stretchDays: days }
  const training = new Float32Array(days).fill(1, spans.train.start, spans.train.end)
  const readings: Reading[] = []
  for (const { problem, weights } of members) {
    program.write({ ...fixed.values, ...weights() })
    const batch = buildBatch(problem.examples, layout, [0], { start: 0, end: days })
    const { signal, surprise, response, noise } = await program.run({ ...batch, training })
    readings.push({ days, signal, surprise, response, noise, labelled: batch.labelled })
  }
  await program.dispose()
  return readings
}
