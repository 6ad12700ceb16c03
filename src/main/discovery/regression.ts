import * as tf from '@tensorflow/tfjs-core'
import { windowsOf } from '../dataset/batches'
import type { Span } from '../market/split'
import type { GraphPrior } from '../model/graph-prior'
import { lagged } from '../model/layers'
import type { Engine, Program } from '../numerics/program'
import { searchParents } from '../numerics/stepwise-regression'
import type { Moves, Response } from './own-moves'

/** The z² at which an edge that nobody spoke of counts among a target's parents. */
const PARENT_THRESHOLD = 12
/** Fewer days than this with both stocks priced are no evidence at all. */
const MIN_SHARED_DAYS = 20

/** Each matrix is [lag, source, target]. */
export interface Slopes {
  /** The target's answer, in its standard deviations, to one standard deviation of the source's signal. */
  effect: Float32Array
  standardError: Float32Array
  zSquared: Float32Array
  /** The edges that were chosen, as places in the matrices. */
  parents: number[]
}

/** The sums over days that every target's regression needs. All but `correlation` are [target, lag × source]. */
function sumsProgram(stocks: number, lags: number, days: number): Program {
  const targets = [stocks, days]
  return {
    inputs: { history: [stocks, 1, days + lags - 1, 1], response: targets, labelled: targets, dayWeights: [1, days] },
    state: {},
    run({ history, response, labelled, dayWeights }) {
      const candidates = tf.mul(tf.reshape(lagged(history, lags), [lags * stocks, days]), dayWeights)
      const squares = tf.square(candidates)
      const times = (perTarget: tf.Tensor, perCandidate: tf.Tensor) => tf.matMul(perTarget, perCandidate, false, true)
      const unit = tf.div(candidates, tf.sqrt(tf.add(tf.sum(squares, 1, true), 1e-6)))
      const intercept = tf.mul(labelled, dayWeights)
      const drift = tf.div(
        tf.sum(tf.mul(response, intercept), 1, true),
        tf.add(tf.sum(tf.square(intercept), 1, true), 1e-6)
      )
      const centred = tf.sub(response, tf.mul(drift, intercept))
      const size = tf.add(times(labelled, squares), 1e-6)
      const length = tf.sqrt(size)
      return {
        outputs: {
          correlation: times(unit, unit),
          length,
          cross: tf.div(times(centred, candidates), length),
          // From the response and not a fit's residual, so z = Σxy / √Σx²y², which a few wild days cannot make large.
          noise: tf.div(tf.add(times(tf.square(centred), squares), 1e-3), size),
          shared: times(labelled, tf.step(squares))
        }
      }
    }
  }
}

export type Regressor = Awaited<ReturnType<typeof createRegressor>>

/** Regresses every target on the sources' earlier days, over spans of one length. */
export async function createRegressor(engine: Engine, moves: Moves, prior: GraphPrior, lags: number, days: number) {
  const { stocks } = moves
  const program = await engine.compile(sumsProgram(stocks, lags, days))
  const candidates = lags * stocks
  const thresholds = prior.beliefShift.map((shift, edge) =>
    prior.free[edge] ? Math.max(0, PARENT_THRESHOLD - 2 * shift) : prior.required[edge] ? 0 : Infinity
  )
  const cut = (matrix: Float32Array, first: number, length: number) =>
    windowsOf(matrix, { stocks, days: moves.days, width: 1 }, [first], length)

  /** Every edge's slope, given the other parents of its target. `signal` is [source, day], and no parent's z² is below `least`. */
  async function regress(response: Response, signal: Float32Array, { start }: Span, least = 0): Promise<Slopes> {
    const sums = await program.run({
      history: cut(signal, start - lags, days + lags - 1),
      response: cut(response.values, start, days),
      labelled: cut(moves.present, start, days),
      dayWeights: response.dayWeights.slice(start, start + days)
    })
    const [effect, standardError, zSquared] = [0, 1, 2].map(() => new Float32Array(candidates * stocks))
    const parents: number[] = []
    for (let target = 0; target < stocks; target++) {
      const [cross, noise, length, shared] = [sums.cross, sums.noise, sums.length, sums.shared].map((matrix) =>
        matrix.subarray(target * candidates, (target + 1) * candidates)
      )
      const threshold = (candidate: number) =>
        shared[candidate] < MIN_SHARED_DAYS ? Infinity : Math.max(least, thresholds[candidate * stocks + target])
      const { slope, variance, chosen } = searchParents({ correlation: sums.correlation, cross, noise, threshold })
      parents.push(...chosen.map((candidate) => candidate * stocks + target))
      for (let candidate = 0, edge = target; candidate < candidates; candidate++, edge += stocks) {
        if (shared[candidate] < MIN_SHARED_DAYS) continue
        effect[edge] = slope[candidate] / length[candidate]
        standardError[edge] = Math.sqrt(variance[candidate]) / length[candidate]
        zSquared[edge] = slope[candidate] ** 2 / variance[candidate]
      }
    }
    return { effect, standardError, zSquared, parents }
  }
  return { regress, [Symbol.asyncDispose]: () => program.dispose() }
}
