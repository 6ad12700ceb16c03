import * as tf from '@tensorflow/tfjs-core'
import type { Inputs } from '../dataset/batches'
import { standardiseTensor, type Scaling } from '../dataset/scaling'
import type { Model } from '../model/model'
import type { Weights } from '../model/parameters'
import type { Arrays, NoState, Program } from '../numerics/program'
import type { Ensemble } from './ensemble'
import { memberShapes, type Member } from './programs'

/** Unscaled, as [stock, day, feature], under the names that docs/forecasts.md gives them. */
type RawInputs = { prices: tf.Tensor; has_prices: tf.Tensor; news?: tf.Tensor; has_news?: tf.Tensor }

function inputsOf(raw: RawInputs, scaling: Scaling): Inputs {
  const stretch = (x: tf.Tensor) => tf.expandDims(x, 1)
  return {
    prices: stretch(tf.mul(standardiseTensor(raw.prices, scaling.prices), raw.has_prices)),
    hasPrices: stretch(tf.step(tf.sum(raw.has_prices, 2, true))),
    news: raw.news && stretch(standardiseTensor(raw.news, scaling.news)),
    hasNews: raw.has_news && stretch(raw.has_news)
  }
}

/** U, V and Ĝ are large and left out: a member's `edges` stands for them. */
function weightsOf({ parameters }: Model, member: Arrays<Member>): Weights {
  const names = parameters.names.filter((name) => !parameters.all[name].perEdge)
  return Object.fromEntries(names.map((name) => [name, tf.tensor(member[name], parameters.all[name].shape)]))
}

/** The whole forecast of one day from unscaled features, with every weight as a constant. */
export function standaloneProgram(
  { model, fit }: Ensemble,
  members: Arrays<Member>[]
): Program<RawInputs, NoState, { probability: tf.Tensor }> {
  const { stocks, priceWidth, newsWidth } = model.sizes
  const days = [stocks, model.settings.lags]
  return {
    inputs: {
      prices: [...days, priceWidth],
      has_prices: [...days, priceWidth],
      ...(newsWidth ? { news: [...days, newsWidth], has_news: [...days, 1] } : {})
    },
    state: {},
    run(raw) {
      const inputs = inputsOf(raw, fit.scaling)
      const shapes = memberShapes(model)
      const referencePrices = tf.tensor(fit.referencePrices, shapes.referencePrices)
      const logits = members.map((member) => {
        const ownAllowed = tf.tensor(member.ownAllowed, shapes.ownAllowed)
        const edges = tf.tensor(member.edges, shapes.edges)
        return model.predict({ ...weightsOf(model, member), referencePrices, ownAllowed }, inputs, edges).logit
      })
      return { outputs: { probability: tf.sigmoid(tf.mul(tf.mean(tf.concat(logits, 1), 1), fit.slope)) } }
    }
  }
}
