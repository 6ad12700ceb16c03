import type { Settings } from '@contract/settings'
import { causalModel, type Sizes } from './causal-model'
import { graphPosterior } from './graph-posterior'
import { likelihood } from './likelihood'
import { Parameters } from './parameters'

/** CausalStock. Each part is a function of the parameters' values, which an engine holds. */
export function createModel(settings: Settings, sizes: Sizes) {
  const parameters = new Parameters()
  return {
    settings,
    sizes,
    parameters,
    posterior: graphPosterior(parameters, settings, sizes.stocks),
    predict: causalModel(parameters, settings, sizes),
    misfit: likelihood(parameters, settings, sizes.stocks)
  }
}

export type Model = ReturnType<typeof createModel>
