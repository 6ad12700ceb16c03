import * as tf from '@tensorflow/tfjs-core'
import { mapValues, omitBy, range } from 'es-toolkit'
import { CLIP } from '../dataset/examples'
import type { Moments } from '../dataset/scaling'
import type { Program } from '../numerics/program'
import type { Ensemble, MemberGraph } from './ensemble'

/** As `buildExamples` does it. `raw` is [stock, day, feature] and `moments` is [feature][stock]. */
function standardised(raw: tf.Tensor, moments: Moments[][]): tf.Tensor {
  const [stocks, , width] = raw.shape as number[]
  const constant = (of: (moments: Moments) => number) =>
    tf.tensor(
      range(stocks).flatMap((stock) => moments.map((own) => (own[stock].deviation > 1e-7 ? of(own[stock]) : 0))),
      [stocks, 1, width]
    )
  const scaled = tf.mul(
    tf.sub(
      raw,
      constant(({ mean }) => mean)
    ),
    constant(({ deviation }) => 1 / deviation)
  )
  return tf.add(tf.sub(scaled, tf.relu(tf.sub(scaled, CLIP))), tf.relu(tf.sub(-CLIP, scaled)))
}

/** The whole forecast of one day from unscaled features, with every weight as a constant. docs/forecasts.md has the inputs. */
export function standaloneProgram({ model, fit }: Ensemble, graphs: MemberGraph[]): Program {
  const {
    sizes: { stocks, priceWidth, newsWidth },
    settings: { lags },
    parameters
  } = model
  const days = [stocks, lags]
  return {
    inputs: {
      prices: [...days, priceWidth],
      has_prices: [...days, priceWidth],
      ...(newsWidth ? { news: [...days, newsWidth], has_news: [...days, 1] } : {})
    },
    state: {},
    run(inputs) {
      const stretch = (x: tf.Tensor) => tf.expandDims(x, 1)
      const traded = tf.step(tf.sum(inputs.has_prices, 2, true))
      const batch = {
        prices: stretch(tf.mul(standardised(inputs.prices, fit.scaling.prices), inputs.has_prices)),
        hasPrices: stretch(traded),
        labelled: tf.zeros([stocks, 1]),
        ...(newsWidth
          ? { news: stretch(standardised(inputs.news, fit.scaling.news)), hasNews: stretch(inputs.has_news) }
          : {})
      }
      const referencePrices = tf.tensor(fit.referencePrices, [fit.referencePrices.length / priceWidth, priceWidth])
      const logits = fit.members.map((weights, member) => {
        const network = omitBy(parameters.all, ({ perEdge }) => Boolean(perEdge))
        const values = mapValues(network, (parameter, name) => tf.tensor(weights[name], parameter?.shape))
        return model.predict(
          { ...values, referencePrices, ownAllowed: tf.tensor(graphs[member].ownAllowed, [lags, stocks, 1, 1]) },
          batch,
          tf.tensor(graphs[member].edges, [lags, stocks, stocks])
        ).logit
      })
      return { outputs: { probability: tf.sigmoid(tf.mul(tf.mean(tf.concat(logits, 1), 1), fit.slope)) } }
    }
  }
}
