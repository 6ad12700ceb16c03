import * as tf from '@tensorflow/tfjs-core'
import { compact, range, sumBy } from 'es-toolkit'
import { buildInputs, inputShapes, type Batching, type Inputs } from '../dataset/batches'
import type { Model } from '../model/model'
import type { Arrays, NoState, Program } from '../numerics/program'
import type { Ensemble, History } from './ensemble'
import { memberShapes, type Member } from './programs'

const STEPS = 24
/** How much of the inputs each stretch is shown: none, all, and the midpoints between. */
const SHARES = [0, 1, ...range(STEPS).map((step) => (step + 0.5) / STEPS)]
/** Only the midpoints count towards the integral. */
const STEP_WIDTHS = SHARES.map((_, at) => (at < 2 ? 0 : 1 / STEPS))

type Gradients = {
  /** The log odds at each share. The first is that with nothing to go on. */
  logit: tf.Tensor
  /** [stock, day of history], oldest first: what the day's prices add, and what its having news at all adds. */
  prices: tf.Tensor
  news?: tf.Tensor
  /** [stock, day of history, feature]: what one standard deviation of a news feature adds. */
  newsSlopes?: tf.Tensor
}

export type Attribution = Omit<Arrays<Gradients>, 'logit'> & {
  /** The log odds with nothing to go on. */
  base: number
}

/** ∫₀¹ ∇f(α · x) dα by the midpoint rule, where f is the log odds of the stock marked in `target`, which is [stock, 1]. */
function attributionProgram(
  model: Model,
  batching: Batching
): Program<Member & Inputs & { target: tf.Tensor }, NoState, Gradients> {
  return {
    inputs: { ...memberShapes(model), ...inputShapes(model.sizes, batching), target: [model.sizes.stocks, 1] },
    state: {},
    run(values) {
      const logitOf = (hasPrices: tf.Tensor, hasNews?: tf.Tensor, news?: tf.Tensor) => {
        const { logit } = model.predict(values, { prices: values.prices, hasPrices, hasNews, news }, values.edges)
        return tf.sum(tf.mul(logit, values.target), 0)
      }
      const shares = tf.tensor(SHARES, [SHARES.length, 1, 1])
      const faded = compact([values.hasPrices, values.hasNews, values.news]).map((input) => tf.mul(input, shares))
      const { value: logit, grads } = tf.valueAndGrads(logitOf)(faded, tf.tensor(STEP_WIDTHS))
      const [prices, news, newsSlopes] = grads.map((gradient) => tf.sum(gradient, 1))
      return { outputs: { logit, prices, ...(values.news && { news, newsSlopes }) } }
    }
  }
}

const meanOf = (arrays: Float32Array[]): Float32Array =>
  arrays[0].map((_, at) => sumBy(arrays, (array) => array[at]) / arrays.length)

/**
 * Integrated gradients (Sundararajan et al., 2017) of one stock's log odds, as each day of each source fades in from
 * missing. A source with no edge to the target gets exactly zero.
 */
export async function attribute(
  ensemble: Ensemble,
  { examples, priorOn }: History,
  day: number,
  target: number
): Promise<Attribution> {
  const batching = ensemble.batchingOf(1, SHARES.length)
  const program = await ensemble.compiled('attribution', () => attributionProgram(ensemble.model, batching))
  const inputs = {
    ...buildInputs(examples, batching, new Array<number>(SHARES.length).fill(day)),
    target: new Float32Array(examples.stocks).with(target, 1)
  }
  const outputs: Arrays<Gradients>[] = []
  for (const member of await ensemble.members(priorOn(day))) outputs.push(await program.run({ ...member, ...inputs }))

  const mean = (name: keyof Gradients) => meanOf(compact(outputs.map((output) => output[name])))
  return {
    base: mean('logit')[0],
    prices: mean('prices'),
    ...(examples.news && { news: mean('news'), newsSlopes: mean('newsSlopes') })
  }
}
