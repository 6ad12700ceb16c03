import { baselineName, type Preset, type Settings } from '@contract/settings'

/** Equations 4 to 14 and Appendix C.4. Where the paper is silent: τ, the epochs and the patience. */
const paper: Settings = {
  architecture: 'causal',
  lags: 5,
  priceFeatures: 'eleven',
  volatilityScaling: false,
  newsPerDay: 10,
  newsWeighting: 'equal',
  priceEmbedding: 4,
  newsEmbedding: 64,
  hidden: 332,
  encoding: 332,
  encoderLayers: 3,
  headLayers: 3,
  sharedHead: false,
  fitReturns: false,
  ownNews: false,
  ownPrices: false,
  graph: 'learned',
  linkAbsence: true,
  edgeContext: 'lag',
  lagLayers: 1,
  neutralGraphStart: false,
  temperature: 0.5,
  sparsity: 1,
  beliefWeight: 1,
  bceWeight: 0.01,
  directionWeight: 1,
  weightPrecision: 0,
  bendPrecision: 0,
  priorCharge: 'each-day',
  priorRampEpochs: 0,
  batchDays: 32,
  stretches: 1,
  networkRate: 1e-5,
  edgeRate: 1e-5,
  lagRate: 1e-5,
  epochs: 100,
  patience: 10,
  calibration: 'slope',
  seeds: 1,
  decoys: 2
}

/** docs/model.md gives the reason for each departure. */
const recommended: Settings = {
  ...paper,
  priceFeatures: 'same-day',
  newsPerDay: 1000,
  newsEmbedding: 8,
  hidden: 16,
  encoding: 4,
  encoderLayers: 2,
  headLayers: 2,
  sharedHead: true,
  fitReturns: true,
  ownNews: true,
  ownPrices: true,
  neutralGraphStart: true,
  sparsity: 4,
  directionWeight: 0.2,
  weightPrecision: 100,
  bendPrecision: 6,
  priorCharge: 'once',
  priorRampEpochs: 5,
  batchDays: 'auto',
  stretches: 2,
  networkRate: 0.003,
  edgeRate: 0.03,
  lagRate: 1e-4,
  epochs: 40,
  calibration: 'cautious',
  seeds: 4
}

export const PRESETS: Record<Preset, Settings> = { default: recommended, paper }

const baseline: Settings = {
  ...recommended,
  priceFeatures: 'eleven',
  fitReturns: false,
  priorRampEpochs: 0,
  batchDays: 16,
  stretches: 4,
  epochs: 30,
  patience: 5,
  seeds: 1
}

export const BASELINES = Object.fromEntries(
  baselineName.options.map((architecture) => [architecture, { ...baseline, architecture }])
) as Record<(typeof baselineName.options)[number], Settings>
