import { z } from 'zod'

const count = z.int().positive()
const weight = z.number().nonnegative()
const rate = z.number().positive()

export const baselineName = z.enum(['logistic', 'lstm', 'alstm', 'adv-alstm', 'dtml'])

/** Everything that shapes a model and its training. A preset is one value of this. */
export const settings = z.strictObject({
  /** CausalStock, or one of the baselines, which only experiments run. */
  architecture: z.enum(['causal', ...baselineName.options]),
  /** L: how many trading days back a stock can lead another. */
  lags: count.max(20),
  priceFeatures: z.enum(['same-day', 'context', 'six', 'eleven']),
  /** Price features and returns are divided by the stock's recent volatility. */
  volatilityScaling: z.boolean(),
  /** The latest items of a stock's day that are pooled. */
  newsPerDay: count,
  /** In a day's mean, `relevance` weighs each item by its correlation and importance scores. */
  newsWeighting: z.enum(['equal', 'relevance']),

  priceEmbedding: count,
  newsEmbedding: count,
  hidden: count,
  /** Output width of ℓ and of ψ. */
  encoding: count,
  encoderLayers: count,
  headLayers: count,
  /** One ζ with a linear path around it, in place of a ζ_i for each stock. */
  sharedHead: z.boolean(),
  /** Chooses model/default.ts, where the sum of the sources' signals is fitted to the target's return, over model/paper.ts. Discovery needs this. */
  fitReturns: z.boolean(),
  /** A stock's own news reaches its forecast whatever the graph says. */
  ownNews: z.boolean(),
  /** A stock's own price features also reach its forecast along a straight line that all stocks share, unless its edge to itself is forbidden. */
  ownPrices: z.boolean(),
  /** Without discovery, the graph is fixed: each stock's edges to itself, or every edge. */
  graph: z.enum(['learned', 'own', 'full']),
  /** Whether an edge's absence has a likelihood V of its own, beside U. */
  linkAbsence: z.boolean(),
  /** What h_u and h_v see besides the edge: nothing, the lag before, or that and the other edges of its lag. */
  edgeContext: z.enum(['none', 'lag', 'variable']),
  /** Layers of h_u and h_v. */
  lagLayers: count,
  /** h_u and h_v start as the identity, and U, V and Ĝ at zero, in place of Xavier's values. */
  neutralGraphStart: z.boolean(),
  /** τ of the Gumbel-softmax. */
  temperature: rate,

  /** λs in eq. 4. */
  sparsity: weight,
  /** λd in eq. 4. At 1, a belief's confidence is the edge's prior probability. */
  beliefWeight: weight,
  /** λ in eq. 14. */
  bceWeight: weight,
  /** Weight of the paper's two terms on the direction of a move. */
  directionWeight: weight,
  /** Precisions of the Gaussian priors on Ĝ and on the nonlinear part of a source's signal; 0 for none. */
  weightPrecision: weight,
  bendPrecision: weight,
  /** Eq. 14 charges the graph's prior and entropy to each day; the ELBO of a data set charges them once. */
  priorCharge: z.enum(['each-day', 'once']),
  priorRampEpochs: z.int().nonnegative(),

  /** `auto` is a tenth of the training days. */
  batchDays: count.or(z.literal('auto')),
  /** A batch is cut into this many stretches of consecutive days, which share the encodings of their lags. */
  stretches: count,
  networkRate: rate,
  edgeRate: rate,
  lagRate: rate,
  epochs: count,
  /** Epochs without a better validation loss before training stops. */
  patience: count,
  /** `cautious` takes one standard error off the slope that the validation days give. */
  calibration: z.enum(['none', 'slope', 'cautious']),
  /** Models trained from different seeds, whose forecasts and graphs are averaged. */
  seeds: count.max(100),
  /** Copies of the market with each day's sign drawn by lot, weighed to show what chance alone finds. */
  decoys: count.max(100)
})
export type Settings = z.infer<typeof settings>

export const preset = z.enum(['default', 'paper'])
export type Preset = z.infer<typeof preset>
