import { beforeAll, expect, test } from 'vitest'
import { settings } from '../../src/main/contract/settings'
import { cpuEngine } from '../../src/main/engine/cpu'
import { splitDays } from '../../src/main/market/split'
import { PRESETS } from '../../src/main/model/presets'
import { Random } from '../../src/main/numerics/random'
import { createForecaster } from '../../src/main/training/forecaster'
import { defineProblem } from '../../src/main/training/problem'
import { stepProgram } from '../../src/main/training/programs'
import { freshCheckpoint, trainMember } from '../../src/main/training/trainer'
import { smallObservations, stated } from '../support/markets'

const BASE = { ...PRESETS.default, lags: 2, hidden: 4, encoding: 2, batchDays: 40, epochs: 2 }

const CHANGES = {
  architecture: 'logistic',
  lags: 3,
  priceFeatures: 'six',
  volatilityScaling: true,
  newsPerDay: 1,
  newsWeighting: 'relevance',
  priceEmbedding: 2,
  newsEmbedding: 2,
  hidden: 3,
  encoding: 1,
  encoderLayers: 1,
  headLayers: 1,
  sharedHead: false,
  fitReturns: false,
  ownNews: false,
  ownPrices: false,
  graph: 'own',
  linkAbsence: false,
  edgeContext: 'none',
  lagLayers: 2,
  neutralGraphStart: false,
  temperature: 2,
  sparsity: 0,
  beliefWeight: 0,
  bceWeight: 1,
  directionWeight: 1,
  weightPrecision: 0,
  bendPrecision: 0,
  priorCharge: 'each-day',
  priorRampEpochs: 0,
  batchDays: 20,
  stretches: 1,
  networkRate: 0.01,
  edgeRate: 0.01,
  lagRate: 0.01,
  epochs: 1
}

/** These act on a whole run and not on one short training. */
const OF_A_RUN = ['patience', 'calibration', 'seeds', 'decoys']

const { market, news } = smallObservations()
// Two items a day, or there would be nothing to pool.
const doubled = news.flatMap((item) => [item, { ...item, features: item.features.toReversed() }])

async function validationForecasts(change) {
  const statements = [stated('A', 'B', 1, 'present')]
  const chosen = settings.parse({ ...BASE, ...change })
  const problem = defineProblem({ market, news: doubled }, statements, splitDays(market.days, {}), chosen)
  const stepper = await cpuEngine.compile(stepProgram(problem))
  const forecaster = await createForecaster(cpuEngine, problem)
  const start = freshCheckpoint(problem, Random.seeded(1))
  const { weights } = await trainMember(problem, { stepper, forecaster }, start, { onEpoch() {} })
  const { rise } = await forecaster.assess(weights, problem.spans.valid)
  await Promise.all([stepper.dispose(), forecaster.dispose()])
  return rise
}

let unchanged
beforeAll(async () => (unchanged = await validationForecasts({})))

test('every setting is listed here, and the same settings give the same forecasts', async () => {
  expect([...Object.keys(CHANGES), ...OF_A_RUN].sort()).toEqual(Object.keys(settings.shape).sort())
  expect(await validationForecasts({})).toEqual(unchanged)
})

test.each(Object.entries(CHANGES))('%s=%s trains, and changes the forecasts', async (name, value) => {
  const rise = await validationForecasts({ [name]: value })
  expect(rise.every((probability) => probability > 0 && probability < 1)).toBe(true)
  expect(rise).not.toEqual(unchanged)
})
