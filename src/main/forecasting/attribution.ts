import * as tf from '@tensorflow/tfjs-core'
import { range, sumBy, zipObject } from 'es-toolkit'
import { buildBatch } from '../dataset/batches'
import type { Arrays } from '../numerics/program'
import type { Ensemble, History } from './ensemble'

const STEPS = 24
/** How much of the inputs each stretch is shown: none, all, and the midpoints between. */
const SHARES = [0, 1, ...range(STEPS).map((step) => (step + 0.5) / STEPS)]

export interface Attribution {
  /** The log odds with nothing to go on. */
  base: number
  /** [stock, day of history], oldest first: what the day's prices add, and what its having news at all adds. */
  prices: Float32Array
  news?: Float32Array
  /** [stock, day of history, feature]: what one standard deviation of a news feature adds. */
  newsSlopes?: Float32Array
}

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
  const { stocks } = examples
  const layout = ensemble.layoutOf(1, SHARES.length)
  const faded = examples.news ? ['hasPrices', 'hasNews', 'news'] : ['hasPrices']
  const run = await ensemble.program(
    'attribution',
    layout,
    (logitOf, batch) => {
      const chosen = (...inputs: tf.Tensor[]) =>
        tf.sum(tf.mul(logitOf({ ...batch, ...zipObject(faded, inputs) }), batch.target), 0)
      const shown = faded.map((name) => tf.mul(batch[name], tf.tensor(SHARES, [SHARES.length, 1, 1])))
      const { value, grads } = tf.valueAndGrads(chosen)(
        shown,
        tf.tensor(SHARES.map((_, at) => (at < 2 ? 0 : 1 / STEPS)))
      )
      return {
        logit: value,
        ...zipObject(
          faded,
          grads.map((gradient) => tf.sum(gradient, 1))
        )
      }
    },
    { target: [stocks, 1] }
  )
  const batch = buildBatch(
    examples,
    layout,
    SHARES.map(() => day),
    { start: day, end: day }
  )
  const outputs: Arrays[] = []
  for (const [member, graph] of (await ensemble.graphs(priorOn(day))).entries())
    outputs.push(await run(member, graph, { ...batch, target: new Float32Array(stocks).with(target, 1) }))

  const mean = (name: string) =>
    outputs[0][name].map((_, at) => sumBy(outputs, (output) => output[name][at]) / outputs.length)
  return {
    base: mean('logit')[0],
    prices: mean('hasPrices'),
    ...(examples.news && { news: mean('hasNews'), newsSlopes: mean('news') })
  }
}
