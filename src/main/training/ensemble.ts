import { createForecaster } from './forecaster'
import type { Problem } from './problem'
import type { Arrays, Engine } from './program'
import { graphProgram } from './programs'

/** The members' weights, read one at a time so that only one is in memory. */
export type Members = (() => Arrays)[]

export type RunResults = {
  /** [day, stock]: see `forecastAll`. */
  rise: Float32Array
  /** [lag, source, target] */
  probability: Float32Array
  strength: Float32Array
}

function meanOf(arrays: Float32Array[]): Float32Array {
  return arrays[0].map((_, index) => arrays.reduce((sum, array) => sum + array[index], 0) / arrays.length)
}

/** [day, stock] for every day and the one after the last: the mean probability of a rise, or NaN with no recent price. */
export async function forecastAll(engine: Engine, problem: Problem, members: Members): Promise<Float32Array> {
  const { stocks, days, prices } = problem.examples
  const forecaster = await createForecaster(engine, problem)
  const forecasts: Float32Array[] = []
  for (const weights of members) forecasts.push((await forecaster.assess(weights(), { start: 0, end: days + 1 })).rise)
  await forecaster.dispose()

  const rise = meanOf(forecasts)
  for (let stock = 0; stock < stocks; stock++) {
    for (let day = 0, lastPriced = -Infinity; day <= days; day++) {
      if (day - lastPriced > problem.model.settings.lags) rise[day * stocks + stock] = NaN
      if (prices.present[stock * days + day]) lastPriced = day
    }
  }
  return rise
}

export async function summarise(engine: Engine, problem: Problem, members: Members): Promise<RunResults> {
  const program = await engine.compile(graphProgram(problem))
  const graphs: Arrays[] = []
  for (const weights of members) {
    program.write({ ...problem.fixed.values, ...weights() })
    graphs.push(await program.run({}))
  }
  await program.dispose()
  return {
    rise: await forecastAll(engine, problem, members),
    probability: meanOf(graphs.map((graph) => graph.probability)),
    strength: meanOf(graphs.map((graph) => graph.strength))
  }
}
