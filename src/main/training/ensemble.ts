import { createForecaster } from './forecaster'
import type { Problem } from './problem'
import type { Arrays, Engine } from './program'
import { graphProgram } from './programs'

/** The members' weights, read one at a time so that only one is in memory. */
export type Members = (() => Arrays)[]

/** [lag, source, target]: the means of σ and of σ·Ĝ. */
export type ModelGraph = { modelProbability: Float32Array; modelStrength: Float32Array }

function meanOf(arrays: Float32Array[]): Float32Array {
  return arrays[0].map((_, index) => arrays.reduce((sum, array) => sum + array[index], 0) / arrays.length)
}

/** [day, stock] for every day and the one after the last: the mean probability of a rise, or NaN with no recent price. */
export async function forecastAll(engine: Engine, problem: Problem, members: Members): Promise<Float32Array> {
  const { stocks, days, prices } = problem.examples
  const forecaster = await createForecaster(engine, problem)
  // A belief dated after training takes hold on its day, and leaves the forecasts before it alone.
  const starts = [0, ...problem.priorChanges]
  const forecasts: Float32Array[] = []
  for (const member of members) {
    const [weights, forecast] = [member(), new Float32Array((days + 1) * stocks)]
    for (const [index, start] of starts.entries()) {
      const prior = problem.priorOn(Math.max(start, problem.spans.train.end - 1))
      const { rise } = await forecaster.assess({ ...weights, ...prior }, { start, end: starts[index + 1] ?? days + 1 })
      forecast.set(rise, start * stocks)
    }
    forecasts.push(forecast)
  }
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

/** The graph that the next forecast uses. */
export async function modelGraph(engine: Engine, problem: Problem, members: Members): Promise<ModelGraph> {
  const program = await engine.compile(graphProgram(problem))
  program.write(problem.priorOn(problem.examples.days))
  const graphs: Arrays[] = []
  for (const weights of members) {
    program.write(weights())
    graphs.push(await program.run({}))
  }
  await program.dispose()
  return {
    modelProbability: meanOf(graphs.map((graph) => graph.probability)),
    modelStrength: meanOf(graphs.map((graph) => graph.strength))
  }
}
