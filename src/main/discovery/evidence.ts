import * as tf from '@tensorflow/tfjs-core'
import type { Span } from '../market/split'
import type { GraphPrior } from '../model/graph-prior'
import { lagged } from '../model/layers'
import { windowsOf } from '../training/batches'
import type { Engine, Program } from '../training/program'
import { searchParents } from './parent-search'
import type { Reading } from './readings'

/** The z² at which an edge that nobody spoke of counts among a target's parents. */
const PARENT_THRESHOLD = 12
/** Fewer days than this with both stocks priced are no evidence at all. */
const MIN_SHARED_DAYS = 20

/** Each matrix is [lag, source, target]. */
export interface Evidence {
  /** The target's answer, in its standard deviations, to one standard deviation of the source's signal. */
  effect: Float32Array
  standardError: Float32Array
  zSquared: Float32Array
}

/** The sums over days that every target's regression needs. All but `correlation` are [target, lag × source]. */
function sumsProgram(stocks: number, lags: number, days: number): Program {
  const targets = [stocks, days]
  return {
    inputs: { history: [stocks, 1, days + lags - 1, 1], response: targets, noise: targets, labelled: targets },
    state: {},
    run({ history, response, noise, labelled }) {
      const candidates = tf.reshape(lagged(history, lags), [lags * stocks, days])
      const squares = tf.square(candidates)
      const times = (perTarget: tf.Tensor, perCandidate: tf.Tensor) => tf.matMul(perTarget, perCandidate, false, true)
      const unit = tf.div(candidates, tf.sqrt(tf.add(tf.sum(squares, 1, true), 1e-6)))
      const mean = tf.div(tf.sum(response, 1, true), tf.add(tf.sum(labelled, 1, true), 1e-6))
      const size = tf.add(times(labelled, squares), 1e-6)
      const length = tf.sqrt(size)
      return {
        outputs: {
          correlation: times(unit, unit),
          length,
          cross: tf.div(times(tf.mul(tf.sub(response, mean), labelled), candidates), length),
          // White's estimate: stocks are volatile together, and a plain variance would overstate the evidence.
          noise: tf.div(tf.add(times(tf.square(noise), squares), 1e-3), size),
          shared: times(labelled, tf.step(squares))
        }
      }
    }
  }
}

/** Weighs every edge on spans of one length, given the other parents of its target. */
export async function createWeigher(engine: Engine, prior: GraphPrior, stocks: number, lags: number, days: number) {
  const program = await engine.compile(sumsProgram(stocks, lags, days))
  const candidates = lags * stocks
  const thresholds = prior.beliefShift.map((shift, edge) =>
    prior.free[edge] ? Math.max(0, PARENT_THRESHOLD - 2 * shift) : prior.required[edge] ? 0 : Infinity
  )

  async function regress(reading: Reading, sources: Float32Array, { start }: Span): Promise<Evidence> {
    const cut = (matrix: Float32Array, first: number, length: number) =>
      windowsOf(matrix, { stocks, days: reading.days, width: 1 }, [first], length)
    const sums = await program.run({
      history: cut(sources, start - lags, days + lags - 1),
      response: cut(reading.response, start, days),
      noise: cut(reading.noise, start, days),
      labelled: cut(reading.labelled, start, days)
    })
    const [effect, standardError, zSquared] = [0, 1, 2].map(() => new Float32Array(candidates * stocks))
    for (let target = 0; target < stocks; target++) {
      const [cross, noise, length, shared] = [sums.cross, sums.noise, sums.length, sums.shared].map((matrix) =>
        matrix.subarray(target * candidates, (target + 1) * candidates)
      )
      const threshold = (candidate: number) =>
        shared[candidate] < MIN_SHARED_DAYS ? Infinity : thresholds[candidate * stocks + target]
      const { slope, variance } = searchParents({ correlation: sums.correlation, cross, noise, threshold })
      for (let candidate = 0, edge = target; candidate < candidates; candidate++, edge += stocks) {
        if (shared[candidate] < MIN_SHARED_DAYS) continue
        effect[edge] = slope[candidate] / length[candidate]
        standardError[edge] = Math.sqrt(variance[candidate]) / length[candidate]
        zSquared[edge] = slope[candidate] ** 2 / variance[candidate]
      }
    }
    return { effect, standardError, zSquared }
  }

  /**
   * A stock may pass on its whole move, or only what was new in it. Regressing on the wrong one of the two makes the
   * ends of a chain look linked, so an edge gets the weaker of its two results.
   */
  async function weigh(reading: Reading, span: Span): Promise<Evidence> {
    const whole = await regress(reading, reading.signal, span)
    const { zSquared } = await regress(reading, reading.surprise, span)
    return { ...whole, zSquared: zSquared.map((value, edge) => Math.min(value, whole.zSquared[edge])) }
  }

  /** The mean over members, in which opposite signs cancel, and the share of them that count each edge as a parent. */
  async function weighAll(readings: Reading[], span: Span): Promise<Evidence & { stability: Float32Array }> {
    const [effect, standardError, z, stability] = [0, 1, 2, 3].map(() => new Float32Array(candidates * stocks))
    for (const reading of readings) {
      const one = await weigh(reading, span)
      for (let edge = 0; edge < effect.length; edge++) {
        effect[edge] += one.effect[edge] / readings.length
        standardError[edge] += one.standardError[edge] / readings.length
        z[edge] += (Math.sign(one.effect[edge]) * Math.sqrt(one.zSquared[edge])) / readings.length
        stability[edge] += Number(one.zSquared[edge] >= PARENT_THRESHOLD)
      }
    }
    return {
      effect,
      standardError,
      zSquared: z.map((value) => value ** 2),
      stability: stability.map((count) => count / readings.length)
    }
  }
  return { weigh, weighAll, dispose: () => program.dispose() }
}
