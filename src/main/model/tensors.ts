import type { Tensor } from '@tensorflow/tfjs-core'
import type { Settings } from '@contract/settings'
import type { Batch, Inputs, Sizes } from '../dataset/batches'
import type { Shapes } from '../numerics/program'
import type { Weights } from './parameters'

/** What a model reads besides its weights and a batch, and what it gives back. */

export const REFERENCE_DAYS = 512

/** Eq. 4 for each edge, as [lag, source, target]: see `graphPrior`. */
export type EdgePrior = {
  /** What the analyst's beliefs add to an edge's prior log odds of −λs. */
  beliefShift: Tensor
  /** 1 where the data decide. */
  free: Tensor
  required: Tensor
}

/** What a forward pass needs, and so what a stored or exported model has to keep. */
export type Constants = {
  /** [lag, stock, 1, 1]: 0 where a stock's edge to itself is forbidden, which also closes `ownPricePath`. */
  ownAllowed: Tensor
  /** [reference day, feature]: a sample of the training days' prices, for `sourceSignal`. */
  referencePrices: Tensor
}

/** How stocks move together on a day: see `fitWhitening`. */
export type NoiseFactors = {
  /** [stock, 1] */
  ownPrecision: Tensor
  /** [stock, factor] */
  factors: Tensor
}

/** Set before training, and never trained. */
export type Fixed = EdgePrior & Constants & NoiseFactors

export interface Dimensions {
  settings: Settings
  sizes: Sizes
}

export const edgeShape = ({ settings, sizes }: Dimensions): number[] => [settings.lags, sizes.stocks, sizes.stocks]

export function edgePriorShapes(dimensions: Dimensions): Shapes<EdgePrior> {
  const edges = edgeShape(dimensions)
  return { beliefShift: edges, free: edges, required: edges }
}

export const constantShapes = ({ settings, sizes }: Dimensions): Shapes<Constants> => ({
  ownAllowed: [settings.lags, sizes.stocks, 1, 1],
  referencePrices: [REFERENCE_DAYS, sizes.priceWidth]
})

export const fixedShapes = (dimensions: Dimensions, factorCount: number): Shapes<Fixed> => ({
  ...edgePriorShapes(dimensions),
  ...constantShapes(dimensions),
  ownPrecision: [dimensions.sizes.stocks, 1],
  factors: [dimensions.sizes.stocks, factorCount]
})

export interface Prediction {
  /** [target, day]: the log odds of a rise. */
  logit: Tensor
}

export interface Loss extends Prediction {
  /** The data's share of eq. 14, summed over the labelled cases. */
  dataLoss: Tensor
  /** Added in training only. */
  adversarialLoss?: Tensor
}

/** One architecture. `edges` is G·Ĝ, as [lag, source, target]. A forecast is given no labels. */
export interface Network {
  predict: (values: Weights & Constants, inputs: Inputs, edges: Tensor) => Prediction
  loss: (values: Weights & Fixed, batch: Batch, edges: Tensor) => Loss
}
