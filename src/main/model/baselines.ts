import * as tf from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Batch, Inputs, Labels, Sizes } from '../dataset/batches'
import { detach, lagged, mlp, type Layer } from './layers'
import { crossEntropy, sumLabelled } from './likelihood'
import type { Parameters, Weights } from './parameters'
import type { Loss, Network, Prediction } from './tensors'

/** The models of Appendix C.3, and logistic regression. docs/experiments.md says where they differ from the published ones. */

/** Adv-ALSTM: the size of the attack, and the weight of the loss under it. */
const ATTACK = 0.05
const ATTACK_WEIGHT = 0.5
/** DTML: the weight of the market's context in each stock's. */
const MARKET_WEIGHT = 0.1
const MASKED = -1e4

/** From the days of a window, oldest first and each [case, feature], to the log odds, as [case, 1]. */
type Reader = (values: Weights, days: tf.Tensor[], inputs: Inputs) => tf.Tensor

interface Parts {
  parameters: Parameters
  settings: Settings
  stocks: number
  width: number
  dense: (name: string, ...widths: number[]) => Layer
}

/** Returns each day's hidden state. */
function lstm({ dense, settings: { hidden } }: Parts, width: number) {
  const gates = dense('lstm', width + hidden, 4 * hidden)
  return (values: Weights, days: tf.Tensor[]): tf.Tensor[] => {
    let [state, memory]: tf.Tensor[] = [0, 1].map(() => tf.zeros([days[0].shape[0], hidden]))
    return days.map((day) => {
      const [input, forget, output, candidate] = tf.split(gates(values, tf.concat([day, state], 1)), 4, 1)
      // The 1 starts the forget gate open.
      memory = tf.add(tf.mul(tf.sigmoid(tf.add(forget, 1)), memory), tf.mul(tf.sigmoid(input), tf.tanh(candidate)))
      return (state = tf.mul(tf.sigmoid(output), tf.tanh(memory)))
    })
  }
}

/** The states' mean, weighted by the softmax of each one's score. */
function attended(states: tf.Tensor[], scoreOf: (state: tf.Tensor) => tf.Tensor): tf.Tensor {
  const weights = tf.split(tf.softmax(tf.concat(states.map(scoreOf), 1)), states.length, 1)
  return states.map((state, day) => tf.mul(state, weights[day])).reduce((sum, part) => tf.add(sum, part))
}

/** A tanh layer and then an LSTM, as ALSTM and DTML both begin. */
function mappedLstm(parts: Parts) {
  const map = parts.dense('map', parts.width, parts.settings.hidden)
  const run = lstm(parts, parts.settings.hidden)
  return (values: Weights, days: tf.Tensor[]) =>
    run(
      values,
      days.map((day) => tf.tanh(map(values, day)))
    )
}

function logistic({ dense, width, settings }: Parts): Reader {
  const linear = dense('linear', width * settings.lags, 1)
  return (values, days) => linear(values, tf.concat(days, 1))
}

function plainLstm(parts: Parts): Reader {
  const run = lstm(parts, parts.width)
  const head = parts.dense('head', parts.settings.hidden, 1)
  return (values, days) => head(values, run(values, days).at(-1) as tf.Tensor)
}

function attentiveLstm(parts: Parts): Reader {
  const {
    dense,
    settings: { hidden }
  } = parts
  const run = mappedLstm(parts)
  const key = dense('key', hidden, hidden)
  const query = dense('query', hidden, 1)
  const head = dense('head', 2 * hidden, 1)
  return (values, days) => {
    const states = run(values, days)
    const summary = attended(states, (state) => query(values, tf.tanh(key(values, state))))
    return head(values, tf.concat([summary, states[states.length - 1]], 1))
  }
}

/** Adv-ALSTM's loss under attack. The head is linear, so the worst step of a given length in the last layer runs along its weights. */
function adversarialLossOf(values: Weights, labels: Labels, logit: tf.Tensor): tf.Tensor {
  const weights = values['head.0.weight']
  const shift = tf.mul(tf.sum(tf.mul(weights, detach(tf.div(weights, tf.sqrt(tf.sum(tf.square(weights))))))), ATTACK)
  const margin = tf.sub(tf.mul(logit, tf.sub(tf.mul(labels.rises, 2), 1)), shift)
  return tf.mul(sumLabelled(tf.softplus(tf.neg(margin)), labels), ATTACK_WEIGHT)
}

function dtml(parts: Parts): Reader {
  const {
    parameters,
    dense,
    stocks,
    settings: { hidden, networkRate: rate }
  } = parts
  const run = mappedLstm(parts)
  const [gain, shift] = [1, 0].map((start) =>
    parameters.declare(`context.${start}`, { shape: [stocks, 1, hidden], start, rate })
  )
  const project = dense('attention', hidden, 3 * hidden)
  const refine = dense('refine', hidden, 4 * hidden, hidden)
  const head = dense('head', hidden, 1)

  return (values, days, { hasPrices }) => {
    const states = run(values, days)
    const last = states[states.length - 1]
    const contexts = tf.reshape(
      attended(states, (state) => tf.sum(tf.mul(state, last), 1, true)),
      [stocks, -1, hidden]
    )
    // [stock, day, 1]. A stock with no price in the window is heard by no other.
    const live = tf.step(tf.sum(lagged(hasPrices, days.length), 0))
    const meanOverStocks = (x: tf.Tensor) =>
      tf.div(tf.sum(tf.mul(x, live), 0, true), tf.add(tf.sum(live, 0, true), 1e-6))
    const market = meanOverStocks(contexts)
    const centred = tf.sub(contexts, tf.mean(market, 2, true))
    const normalised = tf.div(centred, tf.sqrt(tf.add(tf.mean(meanOverStocks(tf.square(centred)), 2, true), 1e-6)))
    const levels = tf.add(tf.add(tf.mul(normalised, gain(values)), shift(values)), tf.mul(market, MARKET_WEIGHT))

    const own = tf.reshape(levels, [-1, hidden])
    const swapped = (x: tf.Tensor) => tf.transpose(x, [1, 0, 2])
    const [query, key, value] = tf.split(swapped(tf.reshape(project(values, own), [stocks, -1, 3 * hidden])), 3, 2)
    const silenced = tf.mul(tf.sub(1, tf.transpose(live, [1, 2, 0])), MASKED)
    const attention = tf.softmax(tf.add(tf.matMul(tf.mul(query, hidden ** -0.5), key, false, true), silenced))
    const mixed = tf.add(own, tf.reshape(swapped(tf.matMul(attention, value)), [-1, hidden]))
    return head(values, tf.tanh(tf.add(mixed, refine(values, mixed))))
  }
}

const READERS = { logistic, lstm: plainLstm, alstm: attentiveLstm, 'adv-alstm': attentiveLstm, dtml }

/** It reads what CausalStock reads: each day's price features, with its pooled news and whether there was any. */
export function baselineNetwork(
  architecture: keyof typeof READERS,
  parameters: Parameters,
  settings: Settings,
  { stocks, priceWidth, newsWidth }: Sizes
): Network {
  const width = priceWidth + (newsWidth && newsWidth + 1)
  const dense = (name: string, ...widths: number[]) =>
    mlp(parameters, name, widths, { rate: settings.networkRate, zeroStart: architecture === 'logistic' })
  const read = READERS[architecture]({ parameters, settings, stocks, width, dense })

  function predict(values: Weights, inputs: Inputs): Prediction {
    const { prices, news, hasNews } = inputs
    const history = news && hasNews ? tf.concat([prices, news, hasNews], 3) : prices
    const days = tf.unstack(tf.reshape(lagged(history, settings.lags), [settings.lags, -1, width])).reverse()
    return { logit: tf.reshape(read(values, days, inputs), [stocks, -1]) }
  }

  function loss(values: Weights, batch: Batch): Loss {
    const { logit } = predict(values, batch)
    const adversarialLoss = architecture === 'adv-alstm' ? adversarialLossOf(values, batch, logit) : undefined
    return { logit, adversarialLoss, dataLoss: sumLabelled(crossEntropy(logit, batch.rises), batch) }
  }

  return { predict, loss }
}
